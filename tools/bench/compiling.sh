#!/usr/bin/env bash
# Times compiling a model, beside a file that only includes what probdp cannot do without. Then it
# times the first tools/run and tools/test in a fresh copy of the checkout.
set -eu
export LC_ALL=C
cd "$(dirname "$0")/../.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export PROBDP_CACHE=$scratch/cache

seconds() {
  local TIMEFORMAT=%1R
  { time "$@" >"$scratch/log" 2>&1; } 2>&1 || { cat "$scratch/log" >&2 && return 1; }
}

mkdir "$scratch/copy"
cp -r CMakeLists.txt LICENSE README.md docs examples include problems src tests tools "$scratch/copy"
cd "$scratch/copy"
first_run=$(seconds tools/run --version)
first_test=$(seconds tools/test)

printf '#include <%s>\n' iostream boost/multiprecision/mpfr.hpp boost/pfr.hpp >bare.cpp
echo 'int main() {}' >>bare.cpp
cold=$(seconds build/probdp-c++ examples/first.cpp)
# The three take turns, so that a noisy machine affects all alike.
for _ in 1 2 3 4 5; do
  seconds g++ -std=c++20 -O2 bare.cpp -lmpfr -lgmp >>bare.times
  seconds build/probdp-c++ examples/first.cpp >>warm.times
  seconds g++ -std=c++20 -O2 -DPROBDP_PREBUILT -Iinclude examples/first.cpp build/libprobdp.a \
    -lmpfr -lgmp -fopenmp >>plain.times
done

median() { sort -n "$1.times" | sed -n 3p; }
row() { awk -v job="$1" -v time="$2" -v bare="$(median bare)" 'BEGIN { printf "| %s | %s s | %.2fx |\n", job, time, time / bare }'; }
row "The bare file" "$(median bare)"
row "A model through probdp-c++" "$(median warm)"
row "The same, the first time" "$cold"
row "A model through g++" "$(median plain)"
row "The first tools/run" "$first_run"
row "The first tools/test" "$first_test"
