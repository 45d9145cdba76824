# What a cross-build for Windows needs, in build/mingw-prefix. Source it after setup.sh.
# shellcheck shell=bash disable=SC2154

prefix=$PWD/build/mingw-prefix
sources=$PWD/build/mingw-sources
toolchain=$PWD/cmake/mingw/toolchain.cmake
cross=x86_64-w64-mingw32

# The libraries that are only headers. /usr/include as a whole would hide MinGW's own.
link_headers() {
  local folder
  mkdir -p "$prefix/include" "$prefix/lib" "$sources"
  for folder in boost CLI fmt protozero spdlog toml++; do ln -sfn "/usr/include/$folder" "$prefix/include/$folder"; done
  mkdir -p "$prefix/share/cmake/Boost"
  cp -r /usr/share/cmake/CLI11 "$prefix/share/cmake"
  cp cmake/mingw/BoostConfig.cmake /usr/lib/*/cmake/Boost-*/BoostConfigVersion.cmake "$prefix/share/cmake/Boost"
}

# apt for the source packages on this system's own Debian mirrors. It leaves the system's lists alone.
apt_for_sources() {
  apt-get -qq -o "Dir::Etc::SourceList=$sources/apt/sources.list" -o Dir::Etc::SourceParts=/dev/null \
    -o "Dir::State::Lists=$sources/apt/lists" -o "Dir::Cache=$sources/apt" -o "APT::Sandbox::User=$(id -un)" "$@"
}

# unpack_source PACKAGE, and go there.
unpack_source() {
  mkdir -p "$sources/apt/lists/partial" "$sources/$1"
  # shellcheck disable=SC2016
  apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Origin: Debian' 'Component: main' |
    sort -u >"$sources/apt/sources.list"
  [[ -s $sources/apt/sources.list ]] || die "apt knows no mirror of Debian; run apt-get update"
  apt_for_sources update
  cd "$sources/$1" || exit
  apt_for_sources source "$1"
  cd ./*/ || exit
}

# cross_cmake FOLDER OPTION...
cross_cmake() {
  cmake -S "$1" -B "$work/out" -G Ninja --toolchain "$toolchain" --install-prefix "$prefix" -DCMAKE_BUILD_TYPE=Release \
    -DCMAKE_{C,CXX}_FLAGS_RELEASE="-O2 -DNDEBUG" "${@:2}"
  cmake --build "$work/out" --parallel "$jobs" --target install
}

# cross_archive NAME COMPILER ARGUMENT...
cross_archive() {
  "$cross-$2-posix" -O2 -DNDEBUG -c -o "$work/$1.o" "${@:3}"
  "$cross-ar" rcs "$prefix/lib/lib$1.a" "$work/$1.o"
}

cross_boost_url() {
  cross_archive boost_url g++ -std=c++20 -isystem "$prefix/include" -x c++ - <<<'#include <boost/url/src.hpp>'
}

cross_googletest() { cross_cmake /usr/src/googletest -DCMAKE_CXX_FLAGS_RELEASE=-O0; }

cross_libzstd() {
  unpack_source libzstd
  cross_cmake build/cmake -DZSTD_{BUILD_PROGRAMS,BUILD_SHARED,LEGACY_SUPPORT,MULTITHREAD_SUPPORT}=OFF
}

# By default it would read its settings, and load code, from C:\usr\local, which any user of Windows can make.
cross_openssl() {
  unpack_source openssl
  ./Configure mingw64 "--cross-compile-prefix=$cross-" CC=gcc-posix "--prefix=$prefix" --libdir=lib -O2 \
    "--openssldir=C:/Program Files/Common Files/SSL" no-{autoload-config,dso,engine,legacy,module,shared,tests} \
    no-{cmp,cms,comp,ct,dtls,srp,ts}
  make -j "$jobs" install_dev
}

cross_protobuf() {
  unpack_source protobuf
  cross_cmake . -Dprotobuf_{BUILD_TESTS,BUILD_PROTOC_BINARIES,WITH_ZLIB}=OFF
}

cross_sqlite3() {
  unpack_source sqlite3
  ./configure --disable-tcl
  make sqlite3.c
  cross_archive sqlite3 gcc -DSQLITE_OMIT_LOAD_EXTENSION sqlite3.c
  cp sqlite3.h "$prefix/include"
}

# cross_build NAME..., each once.
cross_build() {
  local name work
  for name in "$@"; do
    [[ ! -e $prefix/$name.done ]] || continue
    echo "Building $name for Windows; its log is build/mingw-sources/$name.log"
    work=$sources/$name
    rm -rf "$work"
    mkdir "$work"
    ("cross_$name") >"$work.log" 2>&1
    rm -rf "$work"
    touch "$prefix/$name.done"
  done
}
