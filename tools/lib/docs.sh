#!/usr/bin/env bash
# Keeps code and output in the docs true. A fenced block that follows one of
#   <!-- file: PATH -->   <!-- output: examples/NAME [ARGUMENTS] -->   <!-- command: ARGUMENTS -->
# must hold that file, or what that example or the command prints.
# Usage: docs.sh BUILD_FOLDER [--fix]
set -eu
build=$(cd "$1" && pwd)
cd "$(dirname "$0")/../.."

content() {
  local words
  read -ra words <<<"$2"
  case $1 in
    file) cat "$2" ;;
    output)
      if ((${#words[@]} > 1)); then echo "\$ ${2#*/}"; fi
      "$build/${words[0]}" "${words[@]:1}"
      ;;
    command) echo "\$ probdp $2" && { "$build/probdp" "${words[@]}" 2>&1 || true; } ;;
  esac
}

refresh() {
  local line kind='' argument inside=false
  while IFS= read -r line; do
    if $inside && [[ $line != '```' ]]; then continue; fi
    printf '%s\n' "$line"
    if $inside; then
      inside=false kind=''
    elif [[ $line =~ ^\<!--\ (file|output|command):\ (.*)\ --\>$ ]]; then
      kind=${BASH_REMATCH[1]} argument=${BASH_REMATCH[2]}
    elif [[ -n $kind && $line == '```'* ]]; then
      content "$kind" "$argument" </dev/null
      inside=true
    fi
  done
}

# The last digits of a double, and so its error, depend on the processor.
steady() { sed -E '/^  error /d; s/(\.[0-9]{11})[0-9]+/\1/g'; }

status=0
while IFS= read -r page; do
  fresh=$(refresh <"$page")
  if [[ ${2:-} == --fix ]]; then
    printf '%s\n' "$fresh" >"$page"
  elif ! diff -u <(steady <"$page") <(steady <<<"$fresh"); then
    echo "$page is out of date; run tools/lib/docs.sh build --fix"
    status=1
  fi
done < <(find README.md docs -name '*.md')
exit $status
