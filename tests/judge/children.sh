#!/usr/bin/env bash
# Programs that misbehave, and what becomes of every process.
# shellcheck source=tests/judge/common.sh
source "$(dirname "$0")/common.sh"
one=(--size 1 --seed 1) # its input is "1 2"

for way in hang closes stops flood-errors; do
  expect 1 '^time-out: it was stopped after 0\.2 s' "${one[@]}" --seconds 0.2 ./sol $way
  holds 'the report is short' test ${#output} -lt 3000
done
expect 1 '^time-out.*input~[0-9]+ 21~.*repeat .* --seconds 1 -- ./sol slow' --tests 2 --max-size 21 --seconds 1 ./sol slow
expect 1 '^too much output: it was stopped after 16 MiB' "${one[@]}" --seconds 100 ./sol flood
holds 'the report is short' test ${#output} -lt 500
expect 0 passed "${one[@]}" --seconds 100 ./sol chatty
PROBLEM=padded expect 0 passed "${one[@]}" ./sol print 0.5
PROBLEM=padded expect 1 'and 2980004 more bytes; --size 1 --seed 1 --write DIR' "${one[@]}" ./sol print 1
output=$(./judge --tests 3 ./sol <&- 2>&-)
holds 'it works with standard streams closed' says '^passed 3 tests'

# No shell sees the arguments, and the command that repeats a test quotes them.
# shellcheck disable=SC2016
hostile='$(touch ran);`touch ran`>ran'\''*'
expect 1 'no number' "${one[@]}" -- ./sol print "${hostile// /_}"
holds 'the argument arrives whole' grep -qF "got         ${hostile// /_}" <<<"$output"
expect 1 'too many' "${one[@]}" -- ./sol print "$hostile"
holds 'the command repeats it' test "$(eval "$(sed -n 's/^repeat *//p' <<<"$output")")" = "$output"
expect 2 'no shell reads it' './sol right; touch ran'
echo 'touch ran' >script && chmod +x script
expect 2 "cannot run './script'.*name its interpreter" ./script
holds 'no shell ran' test ! -e ran
expect 2 "cannot run './missing': No such file" ./missing
expect 2 'write ./sol for' sol

# Waits for up to a minute.
eventually() {
  for _ in {1..1200}; do "$@" && return; sleep 0.05; done
  return 1
}
has_recorded() { [[ -f ids && $(wc -l <ids) -ge $1 ]]; }
all_ended() {
  local id
  while read -r id; do ! kill -0 "$id" 2>/dev/null || return; done <ids
}

expect 0 passed --tests 4 --seconds 100 ./sol children ids
holds 'each run left its children' has_recorded 12
holds 'they ended with their test' all_ended
rm ids
expect 1 '^time-out' "${one[@]}" --seconds 1 ./sol children-hang ids
holds 'they ended with the time-out' all_ended

rm ids
expect 2 'signal 9.*memory ran out' "${one[@]}" --seconds 100 ./sol children-of-killed ids
holds "they ended though their test's process was killed" all_ended

# Three programs that never end can all have started only if they run at once.
for signal in INT:130 TERM:143 HUP:129 KILL:137; do
  rm ids
  env --default-signal ./judge --jobs 3 --seconds 1000 ./sol children-hang ids 2>said &
  holds 'three tests run at once' eventually has_recorded 9
  kill -s "${signal%:*}" $!
  wait $! 2>/dev/null
  holds "the status after $signal" test $? = "${signal#*:}"
  if [[ $signal == KILL* ]]; then
    holds 'the children of a judge that is killed end too' eventually all_ended
  else
    holds "every child has ended after $signal" all_ended
    holds 'it says so' grep -q interrupted said
  fi
done

# The same while the setter's own code is at work, which leaves no folder either.
rm ids
PROBLEM=hangs ./judge --write set 2>said &
holds 'it has begun' eventually has_recorded 2
kill -s INT $!
wait $!
holds 'Ctrl-C ends a solve' test $? = 130 -a ! -e set
holds 'and what that started' all_ended

# script(1) gives it a terminal.
output=$(script -qec './judge --tests 1 --max-size 1 --seconds 1.5 ./sol hang' /dev/null </dev/null)
holds 'progress is shown on a terminal' says 's, test 1 of 1, size 1; Ctrl-C stops.*time-out'
finish
