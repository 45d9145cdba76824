function __statescope_complete
    set -l words (commandline -opc)
    set -l typed (commandline -ct)
    set -l program $words[1]
    set -e words[1]
    $program --complete $words "$typed" 2>/dev/null; or __fish_complete_path "$typed"
end
complete -c statescope -f -a '(__statescope_complete)'
