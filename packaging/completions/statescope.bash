# shellcheck shell=bash
_statescope() {
  local offers
  if offers=$("${COMP_WORDS[0]/#\~/$HOME}" --complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null); then
    mapfile -t COMPREPLY < <(printf %s "$offers" | cut -f1)
  else
    compopt -o default
  fi
}
complete -F _statescope statescope
