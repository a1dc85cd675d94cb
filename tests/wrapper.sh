#!/usr/bin/env bash
# Tries probdp-c++, as it is installed. Arguments: the build folder and the compiler.
set -eu
source_dir=$(cd "$(dirname "$0")/.." && pwd)
build=$1 compiler=$2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'echo "wrapper.sh: line $LINENO failed"' ERR
cd "$scratch"
unset CXX

cmake --install "$build" --prefix "$scratch/first place" >/dev/null
mv "first place" "moved here"
ln -s "moved here/bin/probdp-c++" link
wrapper=$scratch/link
headers="$scratch/moved here/include/probdp"
export PROBDP_CACHE="$scratch/the cache"
header_count() { find "$PROBDP_CACHE" -name '*.gch' | wc -l; }
fails() { ! "$@" 2>errors; }

# With the real compiler. Three runs at once on an empty cache build one header.
cp "$source_dir/examples/first.cpp" "a model.cpp"
"$wrapper" "a model.cpp" -o first &
"$wrapper" -c "a model.cpp" -Wall -Werror -I. &
"$wrapper" "$source_dir/examples/own_command.cpp" -o siege &
for _ in 1 2 3; do wait -n; done
./first | grep -q 17492167/60466176
./siege --wall 3 --exact | grep -q '^value *1$'
"$wrapper" "a model.o" -o linked
./linked | grep -q 17492167/60466176
(($(header_count) == 1))

cat >version.cpp <<'END'
#include <iostream>
#include <probdp/probdp.hpp>
int main() { std::cout << probdp::version << '\n'; }
END
"$wrapper" version.cpp -Winvalid-pch -Werror -MD -o version
grep -q model/trait.hpp version.d
grep -q "probdp-.*hpp:$" version.d
"$wrapper" --showme version.cpp | grep -q -- -include
(($(header_count) == 1))

# A change to a header is seen, though its size and its date stay the same.
touch -r "$headers/version.hpp" date
sed -E 's/(version = ")[0-9]/\1X/' "$headers/version.hpp" >changed
cp changed "$headers/version.hpp"
touch -r date "$headers/version.hpp"
"$wrapper" version.cpp -o version
./version | grep -q '^X'

PROBDP_CACHE=$scratch/date/cache "$wrapper" version.cpp -o version 2>errors
./version | grep -q '^X'
grep -q 'cannot write' errors
"$build/probdp-c++" --showme version.cpp | grep -qF libprobdp.a

# The rest is quicker with a stand-in, which notes how it was called and precompiles nothing.
cat >stand-in <<END
#!/usr/bin/env bash
[[ \$1 == --version ]] && exec cat "$scratch/its-version"
[[ " \$* " == *" -M "* ]] && exec "$compiler" "\$@"
if [[ " \$* " == *" c++-header "* ]]; then echo header >"\${*: -1}" && exec echo >>"$scratch/built"; fi
printf '[%s]' "\$@" >"$scratch/called"
exit "\${STATUS:-0}"
END
chmod +x stand-in
echo 1 >its-version
export CXX=$scratch/stand-in PROBDP_CACHE=$scratch/other

# builds COUNT ARGUMENTS...: the run precompiles so many headers, and uses one.
builds() {
  : >built
  "$wrapper" "${@:2}"
  (($(wc -l <built) == $1)) && grep -qF '[-include]' called
}
goes_without_header() { "$wrapper" "$@" && ! grep -qF "[$PROBDP_CACHE" called; }

builds 1 version.cpp
builds 0 version.cpp -o 'other name' -Wextra -lm -I "$scratch" -MMD -MF rule
grep -qF "[version.cpp][-o][other name][-Wextra][-lm]" called
builds 1 version.cpp -O0
builds 1 version.cpp -D 'NAME=a b'
builds 0 version.cpp -O0 -c
fails grep -qF libprobdp.a called
mkdir -p libraries/boost
builds 1 version.cpp -Ilibraries
touch libraries/boost/new.hpp
builds 1 version.cpp -Ilibraries
echo 2 >its-version
builds 1 version.cpp

# A header that is cut short is built again, even after a run that was killed as it held the lock.
list=$(find other -name '*.list' -newer its-version)
echo >"$(echo "${list%.list}"-*.gch)"
ln -s "$(sh -c 'echo $$')" "${list%.list}.lock"
builds 1 version.cpp

# Old headers go once there are too many.
(($(header_count) == 6))
find other -name '*.size' -exec touch -t 200001010000 {} +
builds 1 version.cpp -O1
(($(header_count) == 4))

echo 'int main() {}' >plain.cpp
goes_without_header plain.cpp
mkdir own
echo '#define _GLIBCXX_ASSERTIONS' >own/settings.hpp
for line in '#define NDEBUG' '#pragma GCC optimize("Ofast")' '#include "settings.hpp"' '#include SETTINGS'; do
  cat - version.cpp <<<"$line" >before.cpp
  goes_without_header before.cpp -Iown
  cat version.cpp - <<<"$line" >after.cpp
  builds 0 after.cpp -Iown -O1
done
printf '#include "../own/model.hpp"\n#include <probdp/probdp.hpp>\n' >own/model.hpp
printf '#define rep(i, n)\n#include "own/model.hpp"' >indirect.cpp
builds 0 indirect.cpp -O1
goes_without_header version.cpp -include plain.cpp
PROBDP_CACHE=off "$wrapper" version.cpp
fails grep -qF '[-include]' called

STATUS=7 "$wrapper" version.cpp || status=$?
((status == 7))
CXX=$wrapper "$wrapper" --version | cmp -s - <("$compiler" --version)
CXX=no-such-compiler fails "$wrapper" version.cpp
grep -q 'set CXX' errors
fails "$wrapper" >usage
grep -q Usage usage
