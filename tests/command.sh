#!/usr/bin/env bash
# The command as a user meets it. The argument is its path.
set -u
probdp=$1
passed=0 failed=0
# No error may offer C++ as its remedy.
code_words='[a-z]\(\)|::|[a-z]_[a-z]|Rational|Ratio\{|Bounds\{|Modular<|BigFloat|[^-]negligible( must|;|$)'

# The paths of the test's own files may hold anything.
speaks_of_code() {
  local text=${1//"$scratch"/}
  grep -qE -- "$code_words" <<<"${text//"$(dirname "$0")"/}"
}

# expect STATUS PATTERN ARGUMENTS...: PATTERN is sought in stdout for status 0 or 1, else in stderr.
expect() {
  local wanted=$1 pattern=$2 output status
  shift 2
  if ((wanted < 2)); then output=$("$probdp" "$@" 2>/dev/null); else output=$("$probdp" "$@" 2>&1 >/dev/null); fi
  status=$?
  if ((status == 2)) && speaks_of_code "$output"; then
    ((++failed))
    printf 'probdp %s\n  speaks of C++:\n%s\n' "$*" "$output"
  elif ((status == wanted)) && tr '\n' ' ' <<<"$output" | grep -qE -- "$pattern"; then
    ((++passed))
  else
    ((++failed))
    printf 'probdp %s\n  wanted status %s and /%s/, got %s:\n%s\n' "$*" "$wanted" "$pattern" "$status" "$output"
  fi
}

expect 0 '^probdp [0-9]+\.[0-9]+' --version
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

expect 0 'list.*run.*verify' --help
expect 0 'knight.*new21.*soup' list
expect 0 '"name": "knight"' list --json
expect 0 'Parameters:.*--n X .*required.*--row X .*default 0.*What to ask:.*--steps K.*--exact' run knight --help
expect 0 'How to read the file:.*--sequences.*What to ask:.*--target' solve --help
expect 2 'name a command.*--help'

expect 0 '^value +0\.0625 bounds +\[0\.0624.*, 0\.0625' run knight --n 3 --k 2
expect 0 '"value": "0.0625", +"lower": "0\.0624[0-9]*", +"upper": "0\.0625' run knight --n 3 --k 2 --json
expect 0 '"value": "935854081"' run knight --n 3 --k 2 --mod 998244353 --json
expect 0 'value +0\.88888888888888888888888888888[9] ' run new21 --n 3 --k 2 --w 3 --digits 30
for engine in push pull paths; do
  expect 0 'value +8/9 ' run new21 --n 3 --k 2 --w 3 --exact --engine $engine
done
expect 0 'value +8\.70980981621721[0-9]*e-603' run knight --n 3 --k 1000
expect 0 'value +1/10 ' run new21 --n 1 --k 1 --w 010 --exact
expect 0 'value +1\.0{499} ' run soup --n 1e9 --digits 500
expect 0 'double +0\.0474287606938.*hold.*ulps.*exact +120767614807.*verified' \
  verify knight --n 25 --k 100 --row 12 --col 12
expect 0 '"exact": "23/32".*"ok": true' verify soup --n 100 --json

expect 0 'value +17/5 ' run ruin --start 1 --goal 4 --p 2/3 --expect steps --exact
expect 0 'value +8\.70980981621721[0-9]*e-603' run ruin --start 1 --goal 2000 --p 1/3
expect 0 '"value": "inf"' run ladders --jumps 1:0,2:0,3:0,4:0,5:0,6:0 --mod 7 --json
expect 0 'value +0\.53059272527' run pig --goal 100 --players 2
expect 0 'exact +14/3.*verified' verify reroll --rolls 3

expect 0 'value +636\.2984613' run ladders --variance
expect 0 'value +1 ' run ruin --start 2 --goal 4 --steps 4 --expect steps --variance --exact
expect 0 'value +1 .*steps +chance +1 +0\.5 +2 +0\.25 ' run ruin --start 1 --goal 3 --expect steps --quantile 50% --table
expect 0 '"value": "4"' run reroll --rolls 2 --quantile 1/2 --json
expect 0 '\(0, 3\) +7/2 +roll +\(0, 4\) +4 +keep' run reroll --rolls 2 --table --exact
expect 0 '"state": "4", +"value": "1/4"' run ruin --start 1 --goal 4 --stationary --exact --json
expect 0 'value +[0-9.]+e-602059991327962391 .*squaring' run knight --n 3 --k 1e18
expect 0 '"value": "4\.2[0-9]*".*"confidence": 0\.999, +"runs": 50000' run reroll --rolls 2 --engine simulate --runs 50000 --json
expect 0 'bounds +\[0, [0-9.]+e-.*truncated' run ruin --start 1 --goal 1e9 --p 0.4 --negligible 1e-20 --value-range 0:1
expect 0 'claim +0\.88889 is accepted' verify new21 --n 3 --k 2 --w 3 --claim 0.88889 --tolerance 1e-5
expect 1 'is WRONG.*FAILED' verify new21 --n 3 --k 2 --w 3 --claim 0.88889
expect 0 'residue +935854081 modulo 998244353.*exact +1/16 .*is accepted' verify knight --n 3 --k 2 --mod 998244353 --claim 935854081
expect 1 'is WRONG +remark .*873463809 stands for 1/8, and 935854081 stands for 1/16 ' verify knight --n 3 --k 2 --mod 998244353 --claim 873463809
expect 1 '"value": "935854081", +"residue": \{ +"prime": "998244353".*"accepted": false, +"remark": "[^"]*not reduced' \
  verify knight --n 3 --k 2 --mod 998244353 --claim -62390272 --json
expect 1 'it is the value modulo 998244353' verify knight --n 3 --k 2 --claim 935854081
expect 0 'residue +4 modulo 7 .*verified' verify knight --n 3 --k 2 --mod 7
expect 0 'inf is accepted' verify ladders --jumps 1:0,2:0,3:0,4:0,5:0,6:0 --mod 7 --claim inf
expect 1 '3 is WRONG' verify ladders --jumps 1:0,2:0,3:0,4:0,5:0,6:0 --exact --claim 3
expect 0 '8/9 is accepted' verify new21 --n 3 --k 2 --w 3 --exact --claim 16/18 --every-state
expect 1 'is WRONG +error +8\.9e-31' verify new21 --n 3 --k 2 --w 3 --exact --claim 0.888888888888888888888888888888
expect 0 'is accepted' verify boundary-paths --m 8 --n 50 --max-move 23 --row 5 --col 26 --mod 1000000007 --claim 914783380
expect 1 'is WRONG' verify boundary-paths --m 8 --n 50 --max-move 23 --row 5 --col 26 --mod 1000000007 --claim 914783381
expect 2 'whole number under --mod' verify knight --n 3 --k 2 --mod 7 --claim 0.5
expect 2 'excludes' verify knight --n 3 --k 2 --exact --claim 1/16 --tolerance 1e-3
expect 1 '"accepted": false' verify knight --n 3 --k 99 --claim 0 --relative --json
expect 0 'in all [0-9]+, the bounds hold +worst' verify ruin --start 3 --goal 9 --p 0.3 --every-state

expect 2 'leave out --exact' run ladders --engine simulate --exact
expect 2 'excludes' run ladders --quantile 0.5 --mod 7
expect 2 '--quantile must be a chance' run ladders --quantile 95
expect 2 'days' run knight --n 100 --k 1e18
expect 2 '--p must be a chance' run ruin --start 1 --goal 4 --p 45
expect 2 'square 3 twice' run ladders --jumps 3:9,3:1
expect 2 '--overshoot must be one of' run ladders --overshoot wrap
expect 2 'push cannot choose' run pig --engine push
expect 2 "unknown problem 'nite'.*knight" run nite
expect 2 'name a problem' run
expect 2 "unknown command 'walk'.*solve" walk
expect 2 '--k is required' run knight --n 3
expect 2 '--row must be a whole number from 0 to 2' run knight --n 3 --k 1 --row 3
expect 2 '--k must be a whole number' run knight --n 3 --k -1
expect 2 '--n must be a whole number' run knight --n 2.5 --k 1
expect 2 "--n must be a whole number.*not 'x'" run knight --n x --k 1
expect 2 "--p: 'x' is not a number" run ruin --start 1 --goal 4 --p x
expect 2 '--mod must be a prime' run knight --n 3 --k 1 --mod 1000000008
expect 2 'multiple of 2' run knight --n 3 --k 1 --mod 2
expect 2 'excludes' run knight --n 3 --k 1 --exact --digits 5
expect 2 '--engine must be' run knight --n 3 --k 1 --engine shove
expect 2 'too many paths' run knight --n 8 --k 30 --engine paths
expect 2 'limit of [0-9]+ states.*floating-point' run soup --n 1000000000 --exact

# holds DESCRIPTION COMMAND...
holds() {
  if "${@:2}"; then ((++passed)); else ((++failed)) && echo "it does not hold that $1"; fi
}

for problem in $("$probdp" list | grep -o '^[a-z0-9-]\+'); do
  expect 0 'question.*pattern.*state.*recurrence.*cost.*namespace probdp::problems' explain "$problem"
  holds "$problem has its page" test -f "$(dirname "$0")/../$("$probdp" explain "$problem" | awk '$1 == "page" { print $2 }')"
done
expect 0 'V\(1\) = 1/3 V\(2\) \+ 1/3 V\(3\) \+ 1/3 V\(4\) = 2/3 .* 8/9 $' run new21 --n 3 --k 2 --w 3 --exact --trace
expect 0 'at step 0.*\(0, 3\) +7/2 +\(roll\)' run reroll --rolls 2 --exact --trace
expect 2 'small inputs' run knight --n 50 --k 50 --trace
expect 0 '^value +914783380 ' run boundary-paths --m 8 --n 50 --max-move 23 --row 5 --col 26 --mod 1000000007
expect 0 '^value +1590914794510 ' run boundary-paths --m 8 --n 50 --max-move 23 --row 5 --col 26 --engine pull
expect 2 'memory|days' run boundary-paths --m 3 --n 3 --max-move 1e18
expect 1 'WRONG' verify boundary-paths --m 8 --n 50 --max-move 23 --row 5 --col 26 --claim 1590914794511
expect 0 '"value": "inf"' run knight-distance --n 3 --to 1,1 --json
expect 0 '\(2, 0\) +2 ' run knight-distance --n 3 --to 1,2 --table
expect 2 'leave out --variance' run knight-distance --n 3 --variance
expect 0 '^value +7 .*path +0 ' run ladders --fewest
expect 0 '^value +899 ' run knight-tour --rows 30 --cols 30 --find
expect 0 '2000 +8\.70980981621721[0-9]*e-603' run galton --rows 2000 --bin 1000 --table
for grid in '7 6 8\n9 1 4\n6 2 8' '3 3\r\n7,6,8\r\n9,1,4\r\n6,2,8\r\n' '[[7, 6, 8], [9, 1, 4],\n [6, 2, 8]]' \
  'Points\n\n;A;B;C\n1;7;6;8\n2;9;1;4\n3;6;2;8\n;;;\n'; do
  printf '%b' "$grid" >"$scratch/grid"
  expect 0 '^value +0 .* 0 +15 +1 +15 +2 +13 ' run geekland --grid "$scratch/grid" --row 2 --col 1 --table
done
printf '1 2 3\n4 5\n6 7 8\n' >"$scratch/grid"
expect 2 'line 2: this row has 2' run geekland --grid "$scratch/grid"
printf 'l 2 3\n4 5 6\n' >"$scratch/grid"
expect 2 "line 1: the square 'l' is not a number" run geekland --grid "$scratch/grid"
expect 0 '^value' run pig --goal 40 --plot "$scratch/pig.svg"
holds 'the plot names the actions' grep -q '>bank<' "$scratch/pig.svg"
expect 2 'cannot write' run pig --goal 9 --plot "$scratch/missing/pig.svg"
expect 2 'over 500 states' export pig -o "$scratch/pig.dot"
holds 'a refused export leaves no file' test ! -e "$scratch/pig.dot"
data=$(dirname "$0")/../examples/data
expect 0 '^value +10/3 .*upgrade +10/27 +churn +17/27' solve "$data/customers.csv" --exact
expect 0 '^value +1/10 ' solve - --target upgrade --steps 2 --exact <"$data/customers.csv"
expect 0 '^value +3/8 ' solve "$data/customers.csv" --target churn --target upgrade --avoid active --exact
expect 0 '^value +10/27 ' solve "$data/customers.csv" --stationary --target upgrade --exact
expect 0 '"value": "3/5".*"policy": \{ +"game": "shoot"' solve "$data/shots.csv" --min --target win --exact --json
expect 2 '--min or --max' solve "$data/shots.csv" --target win
expect 2 "did you mean 'churn'" solve "$data/customers.csv" --target chrun
expect 2 'cannot read' solve "$scratch/missing.csv"
expect 2 'not a text file' solve /dev/zero
expect 0 'never ends.* a +1/3 +b +2/3' solve - --exact <<<$'from,to,p\na,b,1\nb,a,1/2\nb,b,1/2'
for file in knight.csv knight.drn; do
  expect 0 '^ $' export knight --n 3 --k 2 -o "$scratch/$file"
  expect 0 '^value +1/16 ' solve "$scratch/$file" --target goal --exact
done
# notes PATTERN ARGUMENTS...: the command succeeds, and all that it writes to stderr matches.
notes() {
  local said
  if said=$("$probdp" "${@:2}" 2>&1 >/dev/null) && [[ $said != *$'\n'* && $said =~ $1 ]]; then
    ((++passed))
  else
    ((++failed))
    printf 'probdp %s\n  wanted one note like /%s/, got:\n%s\n' "${*:2}" "$1" "$said"
  fi
}

table() { printf '%s\n' "${@:2}" >"$scratch/$1.csv"; }
table lake from,action,to,p,reward shore,wait,shore,1,0 shore,cross,far,3/4,1 shore,cross,hole,1/4,0
notes "inf .*'shore'.*--expect total" solve "$scratch/lake.csv" --max --expect reward
notes "'shore'.*--min" solve "$scratch/lake.csv" --max --expect steps
table pit from,to,p shore,far,3/4 shore,hole,1/4
notes "'hole'.*--avoid" solve "$scratch/pit.csv" --expect steps --target far
notes '^$' solve "$scratch/lake.csv" --max --expect total --steps 3
expect 0 '^value +3/4 ' solve "$scratch/lake.csv" --max --expect total --exact
expect 0 '^value +0 ' solve "$scratch/lake.csv" --min --expect total --quantile 0.5
expect 2 'steps, reward, total' solve "$scratch/lake.csv" --max --expect gain
notes "state '0'.*--steps" run ladders --jumps 1:0,2:0,3:0,4:0,5:0,6:0
notes "state '0'.*--steps" verify ladders --jumps 1:0,2:0,3:0,4:0,5:0,6:0
notes "state '[12]'.*--steps" run ruin --start 1 --goal 3 --count
notes "state '[12]'.*--quantile" run ruin --start 1 --goal 3 --expect steps --quantile 1
notes "state '.0, 0.'.*--table" run knight-distance --n 3 --to 1,1
table sink from,to,p,reward a,b,1/2,-1 a,end,1/2,-1 b,c,1,0 c,b,1,0
expect 2 'worth -inf.*--expect total' solve "$scratch/sink.csv" --expect reward --quantile 0.75
expect 0 '^value +-1 ' solve "$scratch/sink.csv" --expect total --quantile 0.75
table rent from,to,p,reward well,well,.8,100 well,ill,.2,100 ill,ill,1,900
notes 'only loops.*ill' solve "$scratch/rent.csv" --expect reward
notes '^$' solve "$scratch/rent.csv" --expect reward --steps 2
expect 0 '^value +360 ' solve "$scratch/rent.csv" --expect reward --steps 2 --exact
table tie from,action,to,p,reward s,safe,end,1,0.3 s,gamble,end,0.1,3 s,gamble,end,0.9,0
expect 0 '^value +0 .*s: safe' solve "$scratch/tie.csv" --max --expect reward --variance
table near from,action,to,p,reward s,safe,end,1,1 s,gamble,end,0.50000000000000001,2 s,gamble,end,0.49999999999999999,0
expect 0 '^value +2 ' solve "$scratch/near.csv" --max --expect reward --quantile 0.9
table road from,action,to,p 0,home,safe,1 0,walk,1,1
for ((i = 1; i < 99; ++i)); do printf '%s\n' "$i,walk,$((i + 1)),1/2" "$i,walk,fall,1/2"; done >>"$scratch/road.csv"
truncated=(solve "$scratch/road.csv" --min --target fall --quantile 0.5 --negligible 1e-3 --value-range 0:1)
notes 'best only to within.*not tight' "${truncated[@]}"
expect 0 '"value": "0".*"tight": false' "${truncated[@]}" --json
table accents from,to,p $'a,Caf\xc3\xa9,1' $'Cafe\xcc\x81,end,1'
expect 0 '^value +2 ' solve "$scratch/accents.csv" --expect steps --exact
expect 0 '^value +1 ' solve "$scratch/accents.csv" --expect steps --target $'Cafe\xcc\x81' --exact
expect 2 'not UTF-8' solve "$scratch/accents.csv" --target $'Caf\xe9'
notes 'one player' export pig --goal 5 -o "$scratch/game.csv"
notes '^$' export pig --goal 5 --players 1 -o "$scratch/game.csv"
expect 0 '^value +4 ' run pig --goal 20 --players 1 --fewest
expect 0 '^value +2 .*path +\(0, 0\) ' run knight --n 3 --k 2 --find
expect 0 'after 2 steps' solve "$data/customers.csv" --steps 2 --trace
expect 0 'V\(1\) = ' run ruin --start 1 --goal 300 --p 0.1 --negligible 1e-3 --trace
expect 2 'no trace' solve - --trace <<<$'from,to,p\na,b,1\nb,a,1'
timeout --preserve-status -s INT 0.5 "$probdp" run knight --n 2000 --k 1e6 2>"$scratch/said"
holds 'Ctrl-C gives status 130' test $? = 130
holds 'Ctrl-C is acknowledged' grep -q interrupted "$scratch/said"
timeout --preserve-status -s HUP 0.5 "$probdp" run knight --n 2000 --k 1e6 2>"$scratch/said"
holds 'a hangup is handled as Ctrl-C is, which removes any draft' grep -q interrupted "$scratch/said"
(ulimit -v 150000 && exec "$probdp" run knight-distance --n 500 --json --plot "$scratch/far.svg" --table) >"$scratch/said"
holds 'a table and its plot are not held in memory' test "$(grep -c '"state"' "$scratch/said")" = 250000
(ulimit -v 150000 && exec "$probdp" run knight --n 1000 --k 300 --row 500 --col 500 --threads 40) >"$scratch/said"
holds 'threads that cannot start are done without' grep -qE 'value +(1|0\.99999)' "$scratch/said"
expect 0 '^value +2287 .*two layers' run coupon --n 365 --quantile 0.5
expect 0 '^value +1\.25930254358[0-9]*e-9031 .*scaled cells' run galton --rows 3e4 --bin 0
expect 2 'about [0-9.e]+ states' run pig --goal 1e6 --players 2
table sure from,action,to,p a,wait,a,1 a,try,b,0.3 a,try,a,0.7 b,back,a,1 b,on,goal,0.1 b,on,a,0.9
expect 0 '^value +1 bounds +\[1, 1\].*a: try +b: on' solve "$scratch/sure.csv" --max --target goal
expect 0 '^value +0 bounds +\[0, 0\]' solve "$scratch/sure.csv" --min --target goal
expect 2 'cannot write' run galton --rows 3 --bin 1 --plot /dev/full
(ulimit -v 400000 && exec "$probdp" run coupon --n 1e6 --exact) 2>"$scratch/said" >&2
holds 'an exact answer beyond the memory is refused' test $? = 2
holds 'that refusal names the limit' grep -q memory "$scratch/said"
"$probdp" run knight-distance --n 200 2>/dev/null | true
holds 'a closed pipe gives status 2' test "${PIPESTATUS[0]}" = 2

# Conditions, discounts and whole tables.
expect 0 '^value +5 ' run ruin --start 1 --goal 4 --expect steps --given 4 --exact
expect 0 '^value +8 ' run ruin --start 1 --goal 4 --expect steps --given goal --variance --exact
expect 0 '^value +3 ' run ruin --start 1 --goal 4 --expect steps --given 0 --given 4 --exact
expect 0 '^value +5 ' run ruin --start 1 --goal 4 --expect steps --given goal --quantile 0.75
expect 2 'impossible' run ruin --start 1 --goal 4 --given 2
notes "no run stops in '44'" run ruin --start 1 --goal 4 --given 0 --given 44
expect 2 'choices' run pig --goal 10 --given goal
table even from,to,p roll,roll,1/3 roll,six,1/6 roll,odd,1/2
expect 0 '^value +3/2 ' solve "$scratch/even.csv" --expect steps --given six --exact
expect 2 'seven' solve "$scratch/even.csv" --expect steps --given seven
expect 0 '^value +1/56 ' run ruin --start 1 --goal 4 --discount 1/2 --exact
expect 0 'exact +1/56.*verified' verify ruin --start 1 --goal 4 --discount 50%
expect 0 '^value +1400/3 ' solve "$scratch/rent.csv" --discount 0.5 --expect reward --exact
expect 0 '^value +1400/3 ' solve "$scratch/rent.csv" --discount 0.5 --exact
printf 'from,to,probability,reward\na,w,1/2,10\na,l,1/2,0\nw,w,1,1\n' >"$scratch/pension.csv"
expect 0 '^value +19/2 ' solve "$scratch/pension.csv" --discount 0.9 --given w,l --exact
expect 0 '^value +19 ' solve "$scratch/pension.csv" --discount 0.9 --given w --exact
expect 0 '^value +361/4 ' solve "$scratch/pension.csv" --discount 0.9 --given w,l --variance --exact
expect 0 ' w +1/2 ' solve "$scratch/pension.csv" --discount 0.9 --engine push --table --exact
expect 0 '^value +5 ' solve "$scratch/pension.csv" --discount 1 --exact
expect 2 'from 0 to 1' run ruin --start 1 --goal 4 --discount 1.03
expect 2 'leave out --quantile' run ruin --start 1 --goal 4 --discount 0.9 --quantile 0.5
expect 0 '"state": "3", +"value": "3/4"' run ruin --start 0 --goal 4 --every-state --exact --json
expect 0 '"state": "roll", +"value": "1/4"' solve "$scratch/even.csv" --start odd --target six --every-state --exact --json
expect 0 'step +roll +six +odd +0 +1 +0 +0 +1 +1/3 +1/6 +1/2 +2 +1/9 +2/9 +2/3 ' solve "$scratch/even.csv" --steps 2 --table --exact
expect 0 '"course": .*"2/9"' solve "$scratch/even.csv" --steps 2 --table --exact --json
expect 0 '' solve "$scratch/even.csv" --steps 9 --plot "$scratch/course.svg"
holds 'a time course has a line for each state' test "$(grep -c '<polyline' "$scratch/course.svg")" = 3

# Sweeps.
expect 0 '^p +value +0\.25 +1/10 +0\.5 +1/2 +0\.75 +9/10 $' run ruin --start 2 --goal 4 --p 0.25:0.9:0.25 --exact
expect 0 '"parameter": "start".*"at": "3", +"value": "3/4".*"at": "1"' run ruin --start 3:1:-2 --goal 4 --exact --json
expect 0 '^rolls +variance +1 +35/12 ' run reroll --rolls 1:2:1 --variance --exact
expect 0 'lower +upper' run ruin --start 2 --goal 4 --p 0:1:1/7 --plot "$scratch/sweep.svg"
holds 'a sweep is drawn as a curve' grep -q '<polyline' "$scratch/sweep.svg"
expect 2 'only one parameter' run ruin --start 1:3:1 --goal 4:6:1
expect 2 'leads from the first to the last' run ruin --start 1:3:0 --goal 4
expect 2 'at most 10000' run ruin --start 1 --goal 4 --p 0:1:1e-9
expect 2 'at --start 5:' run ruin --start 1:9:1 --goal 4

# Starts, returns and closed classes.
table rooms ,hall,den,yard hall,0,1/2,1/2 den,1/4,1/4,1/2 yard,1/3,2/3,0
rooms=(solve "$scratch/rooms.csv" --exact)
expect 0 '^value +9/2 .*comes back' "${rooms[@]}" --return
expect 0 '^value +9/2 ' "${rooms[@]}" --start hall --target hall --expect steps --return
expect 0 '^value +7/24 .*chance' "${rooms[@]}" --return --steps 2
expect 0 '^value +1/3 ' "${rooms[@]}" --return --avoid yard --target hall --start den
expect 0 '^value +3/10 ' "${rooms[@]}" --start den=0.4,yard=60% --target hall --steps 1
notes "'hall' is already a target.*--return" "${rooms[@]}" --target hall
notes "'hall' is avoided" "${rooms[@]}" --target den --avoid hall
notes "'far' is absorbing.*--start" solve "$scratch/pit.csv" --start far
notes '^$' "${rooms[@]}" --stationary --target hall
expect 2 'sum to 0\.9,' "${rooms[@]}" --start den=0.4,yard=0.5
expect 2 'needs a --target' "${rooms[@]}" --start den=0.5,yard=0.5 --return
expect 2 'excludes' "${rooms[@]}" --return --stationary
table fates from,to,p s,a,1/4 s,end,3/4 a,b,1 b,a,1/2 b,b,1/2 x,y,1 y,x,1
expect 0 '3 closed classes.*chance 1/4 +a +1/3 +b +2/3 .*chance 3/4 +end +1 .*chance 0 +x +1/2 +y +1/2 $' \
  solve "$scratch/fates.csv" --exact
expect 0 '"classes": \[ +\{ +"value": "0\.25", +"lower": "0\.2[45].*"state": "a", +"value": "0\.33333333' \
  solve "$scratch/fates.csv" --json
expect 0 'chance 2 +a +5 +b +3 ' solve "$scratch/fates.csv" --mod 7

# Observations, other formats and encodings.
printf 'home > cart > paid\nhome > left\nhome > cart > left\n' >"$scratch/runs.txt"
expect 0 '^value +1/3 ' solve "$scratch/runs.txt" --sequences --target paid --exact
notes "least observed.*'cart'.* 2 observations" solve "$scratch/runs.txt" --sequences
expect 2 '--sequences' solve "$scratch/runs.txt"
expect 0 '^value +3/4 ' solve - --target 2 --exact <<<$'3 2\n0 1 0.25\n0 2 0.75'
expect 2 'gzip.*zcat' solve - < <(gzip <"$scratch/pit.csv")
table russian from,to,p $'a,\xe4\xe0,1/4' a,b,3/4
expect 0 '^value +1/4 ' solve "$scratch/russian.csv" --encoding WINDOWS-1251 --target да --exact
notes 'Windows-1252.*--encoding' solve "$scratch/russian.csv"
expect 2 'no state.*Windows-1252' solve "$scratch/russian.csv" --target да
expect 2 'iconv -l' solve "$scratch/russian.csv" --encoding KLINGON
table ranges from,to,p 'a,"[0,9]",1/4' a,b,3/4
expect 0 '^value +1/4 ' solve "$scratch/ranges.csv" --target '[0,9]' --exact
expect 0 '^value +1/8 ' solve --target '[0,9]' "$scratch/ranges.csv" --start a=1/2,b=1/2 --steps 01e1 --exact

# Tables as CSV, and files converted.
table odd from,to,p 's,=1+1,1/8' s,007,1/8 's,"a,""b""",1/8' 's,Mar 1,1/8' s,TRUE,1/8 s,12,1/8 s,-1,1/4
expect 0 "^state,chance,exact \"'=1\+1\",0.125,\"'1/8\" '007,.* \"a,\"\"b\"\"\",.* \"'Mar 1\",.* 'TRUE,.* 12,.* \"'-1\",0.25," \
  solve "$scratch/odd.csv" --exact --csv
expect 0 '^state,value,lower,upper,action game,0\.6666[0-9,.]*,grind ' solve "$data/shots.csv" --max --target win --table --csv
expect 0 '^step,state,chance 0,roll,1 .* 1,six,6 ' solve "$scratch/even.csv" --steps 1 --csv --mod 7
expect 0 "^p,value,exact 0.25,0.1,\"'1/10\" " run ruin --start 2 --goal 4 --p 0.25:0.5:0.25 --exact --csv
expect 2 'excludes' run ruin --start 2 --goal 4 --csv --json
for file in converted.csv converted.drn; do
  expect 0 '^ $' export "$scratch/lake.csv" -o "$scratch/$file"
  expect 0 '^value +3/4 ' solve "$scratch/$file" --max --expect total --exact
  expect 0 '^value +1/4 ' solve "$scratch/$file" --max --target hole --exact
  expect 0 '^ $' export -o "$scratch/$file" "$scratch/lake.csv" --min --target far
  expect 0 '^value +0 ' solve "$scratch/$file" --target goal --exact
done
table twin from,to,p,reward,done A,B,1/2,2,true A,C,1/2,0,false B,C,1,0,false
for file in twin-again.csv twin-again.drn; do
  expect 0 '^ $' export "$scratch/twin.csv" -o "$scratch/$file"
  expect 0 '^value +1/2 ' solve "$scratch/$file" --target B --exact
done
holds 'a DRN warns of its mean rewards' grep -q 'mean reward' <("$probdp" export "$scratch/twin.csv" -o "$scratch/twin.drn" 2>&1)
expect 0 '^value +1/2 ' solve "$scratch/twin.csv" --target 'B (done)' --exact
expect 0 '^ $' export "$scratch/fates.csv" -o "$scratch/fates.dot"
holds 'the diagram of a file has every state' test "$(grep -c '^  s[0-9]* \[' "$scratch/fates.dot")" = 6
expect 2 "unknown problem or file 'nite'" export nite -o "$scratch/none.csv"
expect 2 'one start' export "$scratch/fates.csv" --start a=1/2,x=1/2 -o "$scratch/none.csv"

# The problems of the later pattern pages.
expect 0 '^value +21/2 ' run cards --p 0.1,0.4 --exact
expect 2 '--p must be up to 30 chances that sum to at most 1' run cards --p 0.7,0.4
expect 0 '^value +112 ' run levels --p 10%,20%,50% --mod 998244353
expect 0 '^value +18\.003806865' run robot --rows 10 --cols 14 --row 4 --col 13
expect 0 '^value +3/8 ' run streak --n 2 --k 3 --exact

# Flags for reading a file, for limits and for simulation.
table counts from,to,count a,win,3 a,lose,1
expect 0 '^value +3/4 ' solve "$scratch/counts.csv" --normalize --target win --exact
table columns ,a,b a,1/4,0 b,3/4,1
expect 0 '^value +4/3 ' solve "$scratch/columns.csv" --by-columns --expect steps --exact
table bills from,to,p,time,money a,end,1,2,666.67
bills=(solve "$scratch/bills.csv" --expect reward --reward money)
expect 0 '^value +66667/100 ' "${bills[@]}" --exact
expect 0 '^ $' export "$scratch/counts.csv" --normalize --output "$scratch/counts.drn"
expect 0 '^value +3/4 ' solve "$scratch/counts.drn" --target win --exact
expect 2 'limit of 50 states.*raise --max-states' run knight-tour --rows 5 --cols 5 --max-states 50
expect 2 'limit of 100000 bytes.*raise --max-bytes' run sushi --threes 200 --max-bytes 1e5
simulated() { "$probdp" run ladders --engine simulate --runs 999 --seed "$1"; }
holds 'a seed repeats a simulation' test "$(simulated 5)" = "$(simulated 5)"
holds 'another seed gives other runs' test "$(simulated 5)" != "$(simulated 6)"

# Remedies are flags, and numbers are as they were written.
expect 2 'collects 666\.67,' "${bills[@]}" --quantile 0.5
expect 2 'number 666\.67 .*--exact' "${bills[@]}" --mod 5
expect 0 'V\(a\) = 666\.67 \+' "${bills[@]}" --trace
expect 2 'sum to 667\.04, not' solve - <<<$'from,to,p\na,b,666.67\na,c,0.37'
expect 2 'probability -0\.37 is' solve - <<<$'from,to,p\na,b,1.37\na,c,-0.37'
expect 2 'give --engine pull' run reroll --rolls 2 --engine push
expect 2 'leave out --given' run reroll --rolls 2 --given goal
expect 2 'leave out --every-state' run knight-tour --rows 3 --cols 4 --every-state
expect 2 'leave out --stationary' run coins --p 0.5 --target 1 --stationary
expect 2 'leave out --negligible' run ruin --start 1 --goal 4 --negligible 1e-9 --exact
expect 2 'leave out --negligible' run ruin --start 1 --goal 4 --negligible 1e-9 --variance
expect 2 'leave out --negligible' run ruin --start 1 --goal 4 --negligible 1e-9 --given goal
expect 2 '--negligible must be' run ruin --start 1 --goal 4 --negligible 1
expect 2 '--value-range must' run ruin --start 1 --goal 4 --negligible 0.1 --value-range 1:0
expect 2 'raise --max-states' export ladders --max-states 9 -o "$scratch/ladders.dot"
table seesaw from,to,p,reward a,b,1,1 b,a,1,-1
expect 2 'both signs.*--steps K.*--discount F' solve "$scratch/seesaw.csv" --expect total
expect 2 'no variance.*--steps K' solve "$scratch/seesaw.csv" --expect steps --variance
expect 2 'leave out --target' solve "$scratch/pit.csv" --expect steps --target far --given hole
expect 2 'no rewards.*leave out --expect' run ruin --start 1 --goal 4 --expect reward
expect 2 'with --target' solve "$data/customers.csv" --fewest
expect 2 'a low --steps K' run ruin --start 1 --goal 4 --engine paths
expect 2 'about [0-9.e]+ days' run knight --n 800 --k 1e18
notes '--given NAME' solve "$data/customers.csv" --target upgrade --expect steps
notes 'ignores.*limit' run knight --n 8 --k 3 --stationary
expect 0 'or is stopped by --avoid' solve "$data/customers.csv" --return --avoid upgrade,churn
expect 0 '^value +1/2 ' run coins --p 0.5,0.2 --target 1 --steps 3 --exact
expect 2 'Lower any --steps' run galton --rows 3 --bin 1 --steps 7
expect 2 'cannot list every state; --table' run sushi --ones 1 --twos 1 --every-state
expect 0 '\(0, 0, 1\) +2 +\(0, 0, 2\) +3 ' run sushi --ones 2 --every-state --exact

# Slips of the hand.
expect 2 'did you mean --exact' run ladders --exat
expect 2 'did you mean --target' solve "$data/customers.csv" --traget churn
expect 2 'commas' run coins --target 1 --p 0.1 0.2
expect 2 'run ruin' ruin --start 1
expect 2 'like 1000000007' run ladders --mod 1e9+7
expect 2 'FIRST:LAST:STEP' run ruin --start 1 --goal 4 --p 0.1:0.5

echo "$passed passed, $failed failed"
((failed == 0))
