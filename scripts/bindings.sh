# The tools of the Python and C# clients. Source it after setup.sh.
# shellcheck shell=bash

# shellcheck disable=SC2034
python_packages=(python3-pytest python3-build python3-pip python3-setuptools python3-venv python3-wheel mypy openssl)
# apt's packages are for the system's own Python, whichever comes first on PATH.
# shellcheck disable=SC2034
python=$(command -v /usr/bin/python3 || echo python3)

# The user's own ruff comes first, and so does their .NET SDK unless install_dotnet has run.
PATH=$PWD/build/tools/dotnet/lib/dotnet:$PATH:$PWD/build/tools/ruff/bin
export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1 DOTNET_NOLOGO=1
export DOTNET_GENERATE_ASPNET_CERTIFICATE=false DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1

# Later SDKs would have to download the netstandard2.1 and net8.0 targeting packs.
has_dotnet() { [[ $(dotnet --version 2>/dev/null) == 8.* ]]; }

# install_from_conda_forge FOLDER PACKAGE
install_from_conda_forge() {
  command -v micromamba >/dev/null || die "install $2, or micromamba, which then brings it from conda-forge"
  echo "Installing $2"
  micromamba create --yes --quiet --prefix "$PWD/build/tools/$1" --channel conda-forge "$2"
  hash -r
}

install_dotnet() { has_dotnet || install_from_conda_forge dotnet dotnet-sdk=8; }
install_ruff() { command -v ruff >/dev/null || install_from_conda_forge ruff ruff=0.16; }

# lint_bindings [--fix]
lint_bindings() {
  local folder ruff_format=(--check) ruff_check=() dotnet_format=(--verify-no-changes)
  [[ ${1-} != --fix ]] || ruff_format=() ruff_check=(--fix) dotnet_format=()
  install_packages "${python_packages[@]}"
  install_ruff
  ruff format --quiet "${ruff_format[@]}"
  ruff check --quiet "${ruff_check[@]}"
  "$python" -m mypy --strict --cache-dir .cache/mypy clients/python/src

  if ! has_dotnet; then
    echo "C#: skipped, since there is no .NET 8 SDK"
    return
  fi
  dotnet restore clients/csharp --source "$PWD/clients/csharp" --disable-build-servers --verbosity quiet
  dotnet format clients/csharp --no-restore "${dotnet_format[@]}"
  # These use the packed library, so the tests and the benchmark are what compiles them.
  for folder in examples/traffic_light_csharp tests/csharp tests/bench/csharp; do
    dotnet format whitespace "$folder" --folder "${dotnet_format[@]}"
  done
}
