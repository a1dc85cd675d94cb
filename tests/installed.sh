#!/usr/bin/env bash
# Installs into a scratch folder, then builds the first example through find_package and pkg-config.
# Arguments: the build folder and the compiler.
set -eu
source_dir=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cmake --install "$1" --prefix "$scratch/prefix" >/dev/null
cmake -S "$source_dir/tests/consumer" -B "$scratch/build" -DCMAKE_PREFIX_PATH="$scratch/prefix" \
  -DCMAKE_CXX_COMPILER="$2" >/dev/null
cmake --build "$scratch/build"
"$scratch/build/consumer" | grep -q verified

PKG_CONFIG_PATH=$(dirname "$(find "$scratch/prefix" -name probdp.pc)"):${PKG_CONFIG_PATH:-}
export PKG_CONFIG_PATH
read -ra flags <<<"$(pkg-config --cflags --libs probdp)"
"$2" -std=c++20 "$source_dir/examples/first.cpp" -o "$scratch/first" "${flags[@]}"
"$scratch/first" | grep -q verified
