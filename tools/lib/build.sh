# Sourced by the scripts in tools/: installs what is missing and builds, writing only to stderr.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build=$root/build

say() { echo "probdp: $*" >&2; }

compiles() { echo "$1" | "${CXX:-c++}" -x c++ -E - >/dev/null 2>&1; }

has_header() {
  compiles "#if !__has_include(<$1>)
#error
#endif"
}

is_present() {
  case $1 in
    g++) command -v "${CXX:-c++}" ;;
    ninja-build) command -v ninja || command -v make ;;
    libboost*) compiles '#include <boost/version.hpp>
#if BOOST_VERSION < 108100
#error
#endif' ;;
    libgmp-dev) has_header gmp.h ;;
    libmpfr-dev) has_header mpfr.h ;;
    libeigen3-dev) has_header eigen3/Eigen/Core ;;
    libcli11-dev) has_header CLI/CLI.hpp ;;
    nlohmann-json3-dev) has_header nlohmann/json.hpp ;;
    libutf8proc-dev) has_header utf8proc.h ;;
    catch2) has_header catch2/catch.hpp || has_header catch2/catch_all.hpp ;;
    libclang-rt-19-dev) compgen -G "/usr/lib/llvm-19/lib/clang/*/lib/*/libclang_rt.fuzzer*" ;;
    g++-aarch64-linux-gnu) command -v aarch64-linux-gnu-g++ ;;
    dpkg-dev) command -v dpkg-shlibdeps ;;
    python3-dev) python3 -c "import os, sysconfig; os.stat(sysconfig.get_path('include') + '/Python.h')" 2>/dev/null ;;
    python3-venv) python3 -c "import ensurepip" 2>/dev/null ;;
    *) command -v "$1" ;;
  esac >/dev/null
}

# Debian 12's plain libboost-dev is 1.74, which is too old.
boost_package() {
  if grep -qs '^VERSION_CODENAME=bookworm' /etc/os-release; then
    echo libboost1.81-dev
  else
    echo libboost-dev
  fi
}

# need PACKAGE...: installs those that are missing. Without apt it lists them and goes on, since
# CMake may know places that the compiler does not.
need() {
  local package missing=() as_root=()
  for package in "$@"; do
    is_present "$package" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ! command -v apt-get >/dev/null; then
    say "not found; install your system's equivalents of these Debian packages: ${missing[*]}"
    return 0
  fi
  if (($(id -u) != 0)); then
    if ! command -v sudo >/dev/null; then
      say "as root, run: apt-get install ${missing[*]}"
      exit 2
    fi
    as_root=(sudo)
  fi
  say "installing ${missing[*]}${as_root[*]:+ (with sudo)}"
  "${as_root[@]}" apt-get update -qq >&2 </dev/null || say "apt-get update failed; using the lists as they are"
  if ! "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-remove --no-install-recommends "${missing[@]}" >&2 </dev/null; then
    say "could not install them. If apt must remove a package first (an older Boost, say),"
    say "decide for yourself by running: ${as_root[*]:+sudo }apt-get install ${missing[*]}"
    exit 2
  fi
}

need_for_command() {
  need g++ cmake ninja-build "$(boost_package)" libgmp-dev libmpfr-dev libeigen3-dev libcli11-dev \
    nlohmann-json3-dev libutf8proc-dev "$@"
}

# Each compiler may take 1.5 GB.
job_count() {
  local cores memory
  cores=$(getconf _NPROCESSORS_ONLN)
  memory=$(awk '/MemAvailable/ { print int($2 / 1500000) }' /proc/meminfo 2>/dev/null || true)
  memory=${memory:-$cores}
  echo $((memory < 1 ? 1 : memory < cores ? memory : cores))
}

# configure [-DNAME=VALUE...]: does nothing if build/ is configured and no setting is given.
configure() {
  local first=()
  if [[ ! -f $build/build.ninja && ! -f $build/Makefile ]]; then
    first=(-DPROBDP_BUILD_TESTS=OFF)
    if [[ ! -f $build/CMakeCache.txt ]] && command -v ninja >/dev/null; then first+=(-G Ninja); fi
  elif (($# == 0)); then
    return 0
  fi
  cmake -S "$root" -B "$build" --log-level=WARNING "${first[@]}" "$@" >&2 </dev/null || exit 2
}

build_targets() {
  cmake --build "$build" --parallel "$(job_count)" --target "$@" </dev/null |
    sed -u '/^ninja: no work to do/d' >&2
  ((PIPESTATUS[0] == 0)) || exit 2
}

# python_environment NAME PIP_ARGUMENTS...: a virtual environment in build/NAME with those packages.
python_environment() {
  need python3-venv
  [[ -x $build/$1/bin/pip ]] || python3 -m venv "$build/$1"
  "$build/$1/bin/pip" install --quiet --disable-pip-version-check "${@:2}" >&2
}

# configure_with_python [-DNAME=VALUE...]: adds the package, in build/python. The Python that it is
# built for has what its tests need, and is build/python-tests/bin/python.
configure_with_python() {
  need python3-dev
  python_environment python-tests -r "$root/python/tests/requirements.txt"
  configure -DPROBDP_BUILD_PYTHON=ON -DPython_EXECUTABLE="$build/python-tests/bin/python" "$@"
}
