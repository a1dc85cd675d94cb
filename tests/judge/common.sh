# shellcheck shell=bash
# For the scripts beside it, whose arguments are the judge and the solution. They run in an empty
# folder, which has those two as ./judge and ./sol.
set -u
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
ln -s "$1" "$scratch/judge"
ln -s "$2" "$scratch/sol"
cd "$scratch" || exit 1
passed=0 failed=0 output=''

# holds WHAT COMMAND...
holds() {
  if "${@:2}"; then
    ((++passed))
  else
    ((++failed))
    printf 'FAILED: %s (PROBLEM=%s)\n%s\n\n' "$1" "${PROBLEM:-}" "$output"
  fi
}

# In a pattern, ~ stands for the end of a line.
says() { tr '\n' '~' <<<"$output" | grep -qE -- "$1"; }
never_says() { ! says "$1"; }

# expect STATUS PATTERN ARGUMENTS...: leaves what the judge printed in $output.
expect() {
  output=$(./judge "${@:3}" 2>&1)
  local status=$?
  holds "status $1, not $status, from ${*:3}" test "$status" = "$1"
  holds "/$2/ from ${*:3}" says "$2"
}

finish() {
  echo "$passed passed, $failed failed"
  ((failed == 0))
}
