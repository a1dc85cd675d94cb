#!/usr/bin/env bash
# What the judge makes of a program's output, and of its own flags.
# shellcheck source=tests/judge/common.sh
source "$(dirname "$0")/common.sh"
few=(--tests 12 --max-size 12)
one=(--size 1 --seed 1) # its input is "1 2"

expect 0 '^passed 200 tests, up to size 100~  variety +19[0-9] different inputs, with 1[7-9][0-9] different answers~  error +at most [0-9.]+e-1[3-7]~' ./sol
for format in '  %.12f \r\n\n' '%+.12E' '%.300f'; do
  expect 0 passed "${few[@]}" -- ./sol format "$(printf %b "$format")"
done

# The smallest failure, and the command that repeats it.
expect 1 '^wrong answer: off by 0\.00[1-7], where 1e-9 is allowed~~input~[1-9] 38~~expected +0\.[0-9]+~got +0\.[0-9]+~.*seed +[0-9]+, at size 37~repeat' \
  --tests 3 --max-size 500 ./sol from 38
first=$output
output=$(eval "$(sed -n 's/^repeat *//p' <<<"$first")")
holds 'the command repeats the failure' test "$?/$(head -n 7 <<<"$output")" = "1/$(head -n 7 <<<"$first")"
expect 1 'input~14 15~.*first seen +on test [0-9]+ of 200, at size [2-9][0-9]' --seed 2 ./sol rare
holds 'no pattern is claimed for a rare fault' never_says hint
first=$output
expect 1 wrong --seed 2 --jobs 5 ./sol rare
holds 'the report does not depend on --jobs' test "$output" = "$first"

expect 1 '^crash: signal 11 .*input~[0-9] 21~' ./sol crash
expect 1 '^crash: exit status 3~.*got +0\.5~stderr~  it went \?\[31mwrong~' "${one[@]}" ./sol fails
expect 1 '^too few tokens: 0 in place of 1~.*got +\(nothing\)' "${one[@]}" ./sol print ''
expect 1 '^too many tokens: 3 in place of 1~.*got +it is 0\.5~' "${one[@]}" ./sol print 'it is 0.5'
for word in nan -nan NaN 'nan(ind)'; do expect 1 '^nan in' "${one[@]}" ./sol print "$word"; done
for word in inf -Infinity +Inf; do expect 1 '^inf in' "${one[@]}" ./sol print "$word"; done
for word in 0,5 50% 0.5x 0x1p-1 1/0 1.0/2 . - $'\xff'; do
  expect 1 '^output that is no number' "${one[@]}" ./sol print "$word"
done
expect 1 'no fraction is expected' "${one[@]}" ./sol print 1/2
PROBLEM=infinite expect 0 passed "${one[@]}" ./sol print Infinity
PROBLEM=infinite expect 1 '^wrong answer' "${one[@]}" ./sol print -inf
PROBLEM=infinite expect 1 '^wrong answer.*return that mark' "${one[@]}" ./sol print -1
expect 1 'it is the value modulo 998244353' "${one[@]}" ./sol residue
PROBLEM=proven expect 0 passed "${few[@]}" ./sol
PROBLEM=proven expect 1 '^wrong answer' "${one[@]}" ./sol print 0.50001
PROBLEM=recurrence expect 0 passed "${few[@]}" ./sol residue

# Patterns.
for format in %.6f %g; do
  expect 1 'hint +too few digits.*Print 12 decimals' "${few[@]}" ./sol format $format
done
expect 0 passed --tolerance 1e-6 "${few[@]}" ./sol format %.6f
expect 1 'hint +each wrong number is a float' "${few[@]}" ./sol float %.12f
expect 1 'hint +the error grows with the size' ./sol drift 1e-12
expect 1 wrong ./sol off 1e-8
holds 'no pattern is claimed for a constant error' never_says hint
expect 1 wrong "${few[@]}" ./sol print 0
holds 'a constant is not taken for too few digits' never_says hint

# The edge of the tolerance, which no double can tell from its neighbours. The answer is 1/3 or 2/3.
third=(--size 2 --seed 1 --tolerance 1e-6)
expect 0 passed "${third[@]}" ./sol print 0.3333343333333333333333
expect 1 wrong "${third[@]}" ./sol print 0.33333433333333333334
expect 0 passed "${one[@]}" --tolerance 1e-6 ./sol print 0.500001
expect 0 passed --size 2 --seed 1 --tolerance 1e-40 ./sol print "0.$(printf '3%.0s' {1..41})"
expect 1 wrong --size 2 --seed 1 --tolerance 1e-40 ./sol print "0.$(printf '3%.0s' {1..39})"
for name in loose bare; do
  PROBLEM=$name expect 0 passed "${few[@]}" --tolerance 1e-8 ./sol
  PROBLEM=$name expect 1 wrong "${one[@]}" ./sol off 1e-7
done
PROBLEM=unbounded expect 2 'no answer for the test with --size 1 .*only known to lie from -inf' ./sol
PROBLEM=unbounded expect 2 'cannot judge' "${one[@]}" ./sol print inf

export PROBLEM=fraction
expect 0 passed "${few[@]}" ./sol fraction
expect 1 'input~2 4~.*expected +1/2~got +2/4~hint +.*lowest terms' "${few[@]}" ./sol unreduced
expect 1 '^wrong answer: off by 2\.5e-31~' "${one[@]}" --tolerance 1e-6 ./sol near-fraction
expect 1 'to allow decimals, give --tolerance' "${one[@]}" ./sol
expect 0 passed "${few[@]}" --tolerance 1e-9 ./sol

export PROBLEM=residue
expect 0 passed ./sol residue
expect 1 'input~1 5~.*hint +modulo 998244353, 166374059 stands for 1/6, and 598946612 stands for 1/5~' ./sol other-residue
expect 1 'was not reduced' "${one[@]}" ./sol negative
expect 1 wrong "${one[@]}" --tolerance 0.1 ./sol print 499122178
expect 1 'look for an overflow' "${one[@]}" ./sol print -534074707
expect 1 'it is the value modulo 1000000007' "${one[@]}" ./sol print 500000004
expect 1 'a residue is a whole number' "${one[@]}" ./sol print 499122177.0

PROBLEM=table expect 0 passed "${few[@]}" ./sol table
PROBLEM=table expect 1 '^wrong answer: token 9 of 9 is off by 0\.9,.*expected +\.\.\. 0\.6 0\.7 0\.8 0\.9~' "${few[@]}" ./sol table 9
PROBLEM=mixed expect 0 passed "${few[@]}" ./sol mixed
PROBLEM=mixed expect 1 'token 1 of 2~.*expected +Yes 0\.5~' "${one[@]}" ./sol print 'No 0.5'

# Faults that are not the solution's.
PROBLEM=throws expect 2 "^judge: no answer for the test with --size 7 --seed [0-9]+: the setter's own error" ./sol
PROBLEM=dies expect 2 '--size 7 .*signal 11.*answer\(\)' ./sol
PROBLEM=nan expect 2 '--size 7 .*came out as nan' ./sol
unset PROBLEM
expect 0 '--tests N.*--write DIR' --help
expect 2 'name the program'
expect 2 "no flag '--tolerence'; did you mean '--tolerance'" --tolerence 1 ./sol
expect 2 '--seed needs a value' --seed
expect 2 '--tests must be a whole number from 1' --tests 0 ./sol
expect 2 "--max-size must be a whole number.*not 'big'" --max-size=big ./sol
expect 2 '--seconds must be above 0' --seconds 0 ./sol
expect 2 '--tolerance must be from 0' --tolerance -1 ./sol
expect 2 'leave out --tests' --size 3 --tests 2 ./sol
expect 2 "--write must be a folder, not '--tests'" --write --tests 5
expect 2 '--decimals needs --write' --decimals 3 ./sol
expect 0 'note: --tests goes to the program' "${one[@]}" ./sol right --tests
finish
