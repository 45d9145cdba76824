# What a cross-build for Windows needs, in build/mingw-prefix. Source it after setup.sh.
# shellcheck shell=bash disable=SC2154

prefix=$PWD/build/mingw-prefix
sources=$PWD/build/mingw-sources
toolchain=$PWD/cmake/mingw/toolchain.cmake
cross=x86_64-w64-mingw32
# shellcheck disable=SC2034
server_libraries=(boost_url libzstd openssl protobuf sqlite3)

# install_mingw [PACKAGE...], and the libraries that are only headers.
# shellcheck disable=SC2120
install_mingw() {
  local folder
  install_build_tools g++-mingw-w64-x86-64-posix lld-19 llvm-19 dpkg-dev make perl tcl "$@"
  mkdir -p "$prefix/include" "$prefix/lib" "$sources"
  # /usr/include as a whole would hide MinGW's own headers.
  for folder in boost CLI fmt protozero spdlog toml++; do ln -sfn "/usr/include/$folder" "$prefix/include/$folder"; done
  mkdir -p "$prefix/share/cmake/Boost"
  cp -pr /usr/share/cmake/CLI11 "$prefix/share/cmake"
  cp -p cmake/mingw/BoostConfig.cmake /usr/lib/*/cmake/Boost-*/BoostConfigVersion.cmake "$prefix/share/cmake/Boost"
  # g++ 12.2 gives a path's text as UTF-8, but takes it as Latin-1.
  mend_header fs_path.h 's/\(struct _UCvt : std::codecvt\)<wchar_t, char, std::mbstate_t>/\1_utf8_utf16<wchar_t>/'
  # With no futex it looks and notifies outside the lock, so a barrier or a stop_callback can wait for ever.
  mend_header atomic_wait.h 's/_M_cv.wait(_M_mtx);/if (__atomic_load_n(__addr, __ATOMIC_SEQ_CST) == __old) &/
    s/_M_cv.notify_\(all\|one\)();/{ lock_guard<mutex> __l(_M_mtx); _M_cv.notify_all(); }/'
}

# mend_header NAME SED_SCRIPT: a copy of one of the standard library's headers, which the toolchain file puts first.
mend_header() {
  local header copy=$prefix/mended/bits/$1
  header=$(dirname "$("$cross-g++-posix" -print-libgcc-file-name)")/include/c++/bits/$1
  mkdir -p "${copy%/*}"
  sed "$2" "$header" >"$copy.new"
  if cmp --silent "$copy.new" "$copy"; then rm "$copy.new"; else mv "$copy.new" "$copy"; fi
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
    ("cross_$name") &>"$work.log"
    rm -rf "$work"
    touch "$prefix/$name.done"
  done
}
