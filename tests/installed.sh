#!/usr/bin/env bash
# Builds the first example in a user's project, in each way that one can find probdp, and tries the
# Debian package. Arguments: the build folder and the compiler.
# The two ways that compile the library again are only configured, unless PROBDP_THOROUGH is set.
set -eu
source_dir=$(cd "$(dirname "$0")/.." && pwd)
build=$1 compiler=$2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# consume WAY BUILD? CMAKE_ARGUMENTS...
consume() {
  cmake -S "$source_dir/tests/consumer" -B "$scratch/$1" -DWAY="$1" -DCMAKE_CXX_COMPILER="$compiler" \
    -DCMAKE_EXPORT_COMPILE_COMMANDS=ON "${@:3}" >/dev/null
  if grep '"command".*examples/first.cpp' "$scratch/$1/compile_commands.json" | grep -E ' -(W|O|f|m)'; then
    echo "our flags reach the user's file" && exit 1
  fi
  [[ -n $2 ]] || return 0
  cmake --build "$scratch/$1" --parallel 2 >/dev/null
  "$scratch/$1/consumer" | grep -q 17492167/60466176
}

cmake --install "$build" --prefix "$scratch/prefix" >/dev/null
consume package yes -DCMAKE_PREFIX_PATH="$scratch/prefix"

mkdir "$scratch/source"
cp -r "$source_dir"/{CMakeLists.txt,include,problems,src,tools} "$scratch/source"
git -C "$scratch/source" init --quiet --initial-branch main
git -C "$scratch/source" add .
git -C "$scratch/source" -c user.name=test -c user.email=test commit --quiet --message test
consume subdirectory "${PROBDP_THOROUGH:-}" -DSOURCE="$scratch/source"
consume fetch "${PROBDP_THOROUGH:-}" -DSOURCE="$scratch/source"

# Through pkg-config, and under -ffast-math, where the value stands and bounds are refused.
PKG_CONFIG_PATH=$(dirname "$(find "$scratch/prefix" -name probdp.pc)"):${PKG_CONFIG_PATH:-}
export PKG_CONFIG_PATH
read -ra flags <<<"$(pkg-config --cflags --libs probdp)"
for way in -ffast-math -DBY_PRAGMA; do
  "$compiler" -std=c++20 "$way" "$source_dir/tests/consumer/fast_math.cpp" -o "$scratch/fast" "${flags[@]}"
  "$scratch/fast"
done

command -v dpkg-shlibdeps >/dev/null || exit 0
(cd "$build" && cpack -B "$scratch/deb" >/dev/null)
dpkg-deb --extract "$scratch"/deb/probdp_*.deb "$scratch/root"
dpkg-deb --field "$scratch"/deb/probdp_*.deb Depends | grep -q mpfr
"$scratch/root/usr/bin/probdp-c++" --showme | grep -qF "$scratch/root/usr/lib"
"$scratch/root/usr/bin/probdp" run new21 --n 3 --k 2 --w 3 --exact | grep -q 8/9
