#!/usr/bin/env bash
# Compiles a model with a command line of its own, in a way that the manual gives.
# Arguments: the build folder, the compiler, the way (library or headers), and any flags to link.
set -eu
cd "$(dirname "$0")/.."
build=$1 compiler=$2 way=$3
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

check_siege() { "$scratch/siege" --wall 4 --exact | grep -q '^value *217/216$'; }

if [[ $way == library ]]; then
  link=("$build/libprobdp.a" -lmpfr -lgmp "${@:4}")
  "$compiler" -std=c++20 -O2 -DPROBDP_PREBUILT -Iinclude examples/first.cpp "${link[@]}" -o "$scratch/first"
  "$scratch/first" | grep -q 17492167/60466176
  # With no PROBDP_PREBUILT_COMMAND, the flags of run_command come from the headers.
  "$compiler" -std=c++20 -DPROBDP_PREBUILT -Iinclude examples/own_command.cpp "${link[@]}" -o "$scratch/siege"
  check_siege
  "$compiler" -std=c++20 -DPROBDP_PREBUILT -Iinclude examples/judge/new21_judge.cpp "${link[@]}" -o "$scratch/judge"
  "$scratch/judge" --tests 5 "$build/examples/new21"
  # Its containers would not be laid out as the library's are.
  "$compiler" -std=c++20 -DPROBDP_PREBUILT -D_GLIBCXX_DEBUG -Iinclude examples/first.cpp "${link[@]}" \
    -o "$scratch/debug" 2>&1 | grep -q library_built_with_GLIBCXX_DEBUG
else
  "$compiler" -std=c++20 -Wall -Wextra -Werror -Iinclude -include probdp/judge.hpp -c examples/own_command.cpp \
    -o "$scratch/siege.o"
  # A second file could not be linked beside this one if the headers gave either a strong symbol.
  if nm -C "$scratch/siege.o" | grep -E ' [TDB] .*probdp'; then exit 1; fi
  "$compiler" "$scratch/siege.o" -lmpfr -lgmp -o "$scratch/siege"
  check_siege
fi
