#!/usr/bin/env bash
# A header includes only those of its own folder and of the folders before it.
set -eu
cd "$(dirname "$0")/../include/probdp"
allowed=''
for folder in number platform io model source graph solve engine picture file verify; do
  allowed+="${allowed:+|}$folder"
  if grep -rE '#include "' "$folder" | grep -vE "\"probdp/($allowed)/"; then exit 1; fi
done

if grep -r '#include "probdp/judge/' command; then exit 1; fi

# What only Linux has is used in one folder.
if grep -rE '__linux__|madvise|/proc/|/sys/fs|_SC_PHYS|<linux/|sched_|prctl' . | grep -v '^./platform/'; then exit 1; fi

# A user's file parses no .ipp file, and every one of them is compiled somewhere.
for body in $(find . -mindepth 2 -name '*.ipp' | cut -c 3-); do
  grep -qF "probdp/$body" library/* ./*.hpp || { echo "no file in library/ includes $body" && exit 1; }
done
if grep -r --include='*.hpp' '#include.*\.ipp' ./*/; then exit 1; fi

! grep -rE 'detail|#include "probdp/' ../../problems
