#!/usr/bin/env bash
# A header includes only those of its own folder and of the folders before it.
set -eu
cd "$(dirname "$0")/../include/probdp"
allowed=''
for folder in number io model source graph solve engine picture file verify; do
  allowed+="${allowed:+|}$folder"
  if grep -rE '#include "' "$folder" | grep -vE "\"probdp/($allowed)/"; then exit 1; fi
done
! grep -rE 'detail|#include "probdp/' ../../problems
