# Shared by the scripts in this folder: installs what is missing, and builds. Source it.
# shellcheck shell=bash

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

# A compiler at work on Beast takes a gigabyte or two, so one for each core and no more.
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}

build_packages=(
  g++ cmake ninja-build libboost1.81-dev libboost-url1.81-dev libprotobuf-dev protobuf-compiler
  libprotozero-dev libspdlog-dev libsqlite3-dev libzstd-dev libcli11-dev libtomlplusplus-dev libssl-dev
  libnats-dev pkg-config
)
# shellcheck disable=SC2034
test_packages=(libgtest-dev libgmock-dev libbenchmark-dev librapidcheck-dev libpugixml-dev)
# shellcheck disable=SC2034
packing_packages=(dpkg-dev file)

die() {
  echo "$0: $*" >&2
  exit 2
}

is_installed() { [[ $(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null) == installed ]]; }

# install_packages PACKAGE...
install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "This system has no apt. If the build fails, install your system's equivalents of: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    # Debian 12's default Boost is too old; later systems have no 1.81, and their default will do.
    is_installed "$package" || { [[ $package == *1.81* ]] && has_new_boost && is_installed "${package/1.81/}"; } ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing ${missing[*]}"
  "${as_root[@]}" apt-get update -qq
  if has_new_boost; then missing=("${missing[@]/1.81/}"); fi
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

has_new_boost() {
  local version
  version=$(LC_ALL=C apt-cache policy libboost-dev | awk '/Candidate:/ { print $2 }')
  [[ $version == [0-9]* ]] && dpkg --compare-versions "$version" ge 1.81
}

# install_build_tools [PACKAGE...]
# shellcheck disable=SC2120
install_build_tools() {
  local node=()
  command -v npm >/dev/null || node=(nodejs npm)
  install_packages "${build_packages[@]}" "${node[@]}" "$@"
}

# unpack PACKAGE PROGRAM, onto `unpacked_path`. Installing nginx, nats-server or prometheus would start a service
# on every interface.
unpacked_path=/usr/sbin:$PWD/build/unpacked/usr/sbin:$PWD/build/unpacked/usr/bin
unpack() {
  ! PATH=$PATH:$unpacked_path command -v "$2" >/dev/null || return 0
  command -v apt-get >/dev/null || die "this needs $2; put it on PATH"
  mkdir -p build/unpacked
  (cd build/unpacked && apt-get download -qq "$1" && dpkg -x "$1"_*.deb . && rm "$1"_*.deb) ||
    die "cannot download $1; run apt-get update, or put $2 on PATH"
}

# need_node MAJOR
need_node() {
  node -e "process.exit(Number.parseInt(process.versions.node) >= $1 ? 0 : 1)" ||
    die "this needs Node.js $1 or later, and $(command -v node) is $(node --version); put a newer one on PATH"
}

# npm_install FOLDER
npm_install() {
  [[ $1/node_modules/.package-lock.json -nt $1/package-lock.json ]] ||
    (cd "$1" && npm ci --no-audit --no-fund --loglevel=error)
}

# build PRESET [TARGET...]; `configure_options` adds to the preset.
configure_options=()
build() {
  local preset=$1 targets=()
  shift
  (($# == 0)) || targets=(--target "$@")
  cmake --preset "$preset" --log-level=WARNING "${configure_options[@]}" >/dev/null
  cmake --build "build/$preset" --parallel "$jobs" "${targets[@]}"
}

# build_without_tests TARGET...
build_without_tests() {
  # shellcheck disable=SC2119
  install_build_tools
  need_node 18
  # Once the tests have been configured they stay so, and neither script rebuilds the other's work.
  grep -qs '^STATESCOPE_TESTS:BOOL=ON' build/default/CMakeCache.txt || configure_options=(-DSTATESCOPE_TESTS=OFF)
  build default "$@"
}
