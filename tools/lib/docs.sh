#!/usr/bin/env bash
# Keeps code, output and pictures in the docs true. A fenced block that follows one of
#   <!-- file: PATH [PART] -->   <!-- output: examples/NAME [ARGUMENTS] -->   <!-- command: ARGUMENTS -->
#   <!-- judge: ./NAME ARGUMENTS -->
# must hold that file (or its lines between two `// [PART]`), or what that example, the command or
# that judge prints among the examples. After <!-- plot: FILE ARGUMENTS -->, the file must be what the command draws.
# Usage: docs.sh BUILD_FOLDER [--fix]
set -eu
unset COLUMNS
build=$(cd "$1" && pwd)
fix=${2:-}
cd "$(dirname "$0")/../.."

# In a fresh folder, since a judge may write files.
run_among_examples() {
  local folder
  folder=$(mktemp -d)
  ln -s "$build"/examples/* "$folder"
  (cd "$folder" && "$@" 2>&1) || true
  rm -rf "$folder"
}

content() {
  local words
  read -ra words <<<"$2"
  case $1 in
    file)
      if ((${#words[@]} == 1)); then cat "$2"; else
        awk -v mark="// [${words[1]}]" 'index($0, mark) { inside = !inside; next } inside' "${words[0]}"
      fi
      ;;
    output)
      if ((${#words[@]} > 1)); then echo "\$ ${2#*/}"; fi
      "$build/${words[0]}" "${words[@]:1}"
      ;;
    command) echo "\$ probdp $2" && { "$build/probdp" "${words[@]}" 2>&1 || true; } ;;
    judge) echo "\$ $2" && run_among_examples "${words[@]}" ;;
  esac
}

plot() {
  local words
  read -ra words <<<"$1"
  "$build/probdp" "${words[@]:1}" --plot "$build/plot.svg" >/dev/null
  if [[ $fix == --fix ]]; then cp "$build/plot.svg" "${words[0]}"; fi
  cmp -s "$build/plot.svg" "${words[0]}" || echo "${words[0]} differs"
}

refresh() {
  local line kind='' argument inside=false
  while IFS= read -r line; do
    if $inside && [[ $line != '```' ]]; then continue; fi
    printf '%s\n' "$line"
    if $inside; then
      inside=false kind=''
    elif [[ $line =~ ^\<!--\ (file|output|command|judge):\ (.*)\ --\>$ ]]; then
      kind=${BASH_REMATCH[1]} argument=${BASH_REMATCH[2]}
    elif [[ $line =~ ^\<!--\ plot:\ (.*)\ --\>$ ]]; then
      plot "${BASH_REMATCH[1]}" </dev/null
    elif [[ -n $kind && $line == '```'* ]]; then
      content "$kind" "$argument" </dev/null
      inside=true
    fi
  done
}

# Times, and the last digits of a double and so its error, depend on the processor.
steady() { sed -E '/^  error /d; s/(\.[0-9]{11})[0-9]+/\1/g; s/ +[0-9.]+ ms$//; s/at most [0-9.]+e-/at most e-/'; }

status=0
while IFS= read -r page; do
  fresh=$(refresh <"$page")
  if [[ $fix == --fix ]]; then
    printf '%s\n' "$fresh" >"$page"
  elif ! diff -u <(steady <"$page") <(steady <<<"$fresh"); then
    echo "$page is out of date; run tools/lib/docs.sh build --fix"
    status=1
  fi
done < <(find README.md docs -name '*.md')
exit $status
