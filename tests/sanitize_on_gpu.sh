#!/bin/sh
# Usage: sanitize_on_gpu.sh TOOL PROGRAM
# Runs a test program under a tool of compute-sanitizer. Exit code 77 tells CTest that it cannot.
set -eu

PATH=$PATH:${CUDA_HOME:-/usr/local/cuda}/bin
if ! command -v compute-sanitizer >/dev/null; then
  echo "compute-sanitizer is not on PATH"
  exit 77
fi
# With no GPU the program itself exits with 77.
"$2" --gtest_filter=-\* >/dev/null

# Tests read this to leave out what a tool cannot follow.
export PENTATHLON_SANITIZER="$1"
left_out='*Large*'
# racecheck is slow, and `auto` only repeats the kernels of the other variants.
[ "$1" != racecheck ] || left_out=$left_out:'*/auto'
exec compute-sanitizer --tool "$1" --error-exitcode 1 "$2" --gtest_brief=1 --gtest_filter="-$left_out"
