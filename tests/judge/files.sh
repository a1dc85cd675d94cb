#!/usr/bin/env bash
# The tests that --write makes.
# shellcheck source=tests/judge/common.sh
source "$(dirname "$0")/common.sh"

# START / GOAL, below 1, to so many DECIMALS by long division. A half rounds up.
rounded() {
  local rest=$1 digits='' place
  for ((place = 0; place < $3; ++place)); do
    digits+=$((rest * 10 / $2))
    rest=$((rest * 10 % $2))
  done
  local head=${digits:0:${#digits}-6} tail=$((10#${digits: -6} + (2 * rest >= $2)))
  printf '0.%s%06d' "$head" $tail # no such fraction has six nines in a row
}

# all_right FOLDER DECIMALS
all_right() {
  local file start goal
  for file in "$1"/*.in; do
    read -r start goal <"$file"
    [[ $(<"${file%.in}.ans") == "$(rounded "$start" "$goal" "$2")" ]] || return
  done
}

expect 0 '^wrote 200 tests to a/b, from 001.in to 200.ans~$' --write a/b
holds 'there are 400 files' test "$(find a/b -mindepth 1 | wc -l)" = 400
holds 'each answer has 12 right decimals' all_right a/b 12
holds 'sizes rise from 1 to 100' test "$(cut -d ' ' -f 2 a/b/{001,100,200}.in | xargs)" = '2 51 101'
expect 0 wrote --write again --jobs 1
holds 'the same seed gives the same files' diff -r a/b again
expect 0 wrote --write again --seed 2
holds 'another seed gives others' test "$(cat a/b/*.in)" != "$(cat again/*.in)"

expect 0 wrote --write long --tests 20 --decimals 60
holds '60 decimals are right' all_right long 60
PROBLEM=loose expect 0 wrote --write loose --tests 20 --tolerance 1e-6
holds 'loose bounds are narrowed' all_right loose 9

# Odd multiples of 1/128 lie on a boundary at six decimals, and the others do not.
for name in '' fraction; do
  for seed in 1 2 3 4 5 6; do
    PROBLEM=$name expect 0 wrote --write tie --size 127 --seed $seed --decimals 6
    read -r start _ <tie/001.in
    holds 'a half rounds up' all_right tie 6
    if ((start % 2 == 1)); then
      holds 'a tie is warned of' says "^warning: 001.ans is near a rounding boundary: to 6 decimals, correct programs could print 0\.[0-9]{6} or $(<tie/001.ans)"
    else
      holds 'no other is' never_says warning
    fi
  done
done
PROBLEM=table expect 0 '001.ans at line 1 is near .* to 2 decimals, .* 0\.12 or 0\.13~' --write table --size 7 --tolerance 0.01
holds 'each number has a line' test "$(xargs <table/001.ans)" = '0.12500 0.25000 0.37500 0.50000 0.62500 0.75000 0.87500'

PROBLEM=eighth expect 0 '0\.12 or 0\.13~' --write near --size 300 --decimals 2
holds '1/8 less 2^-304 rounds down' test "$(<near/001.ans)" = 0.12
PROBLEM=eighth expect 0 'taken to lie on it' --write near --size 3000 --decimals 2
PROBLEM=large expect 0 '^wrote' --write large --tests 10 --max-size 3000
read -r start goal <large/010.in
holds 'a large answer has all its digits' test "$(<large/010.ans)" = "$((start * (goal - start))).000000000000"

PROBLEM=long expect 0 '^wrote' --write huge --size 1
PROBLEM=long expect 0 '^passed' --size 1 cat huge/001.ans
PROBLEM=rand expect 0 '^wrote' --write rand --tests 3
holds 'rand() differs between tests' test "$(sort -u rand/*.ans | wc -l)" = 3
PROBLEM=rand expect 1 'give --tolerance' --size 1 ./sol print 1e3

for pair in fraction:1/2 residue:499122177 'mixed:Yes 0.500000000000' infinite:inf; do
  PROBLEM=${pair%:*} expect 0 '^wrote 1 test' --write kinds --size 1
  holds "the answer is ${pair#*:}" test "$(xargs <kinds/001.ans)" = "${pair#*:}"
done
PROBLEM=bare expect 0 'warning: .*not proven' --write kinds --size 1

# A set is replaced whole or not at all, and nothing else is touched.
echo mine >again/notes.txt
cp -r again before
PROBLEM=throws expect 2 "the setter's own error" --write again
PROBLEM=unbounded expect 2 'does not prove 12 decimals' --write again
holds 'a failure changes nothing' diff -r again before
expect 0 'other numbered files were left as they were: 011.ans, 011.in' --write again --tests 10
holds 'other files stay' test "$(<again/notes.txt)" = mine
mkdir -p blocked/002.ans
expect 2 'is a folder' --write blocked
expect 2 "cannot write in 'again/notes.txt'" --write again/notes.txt
expect 2 'runs no program' --write again ./sol
finish
