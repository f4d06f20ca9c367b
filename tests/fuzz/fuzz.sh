#!/usr/bin/env bash
# Runs the four fuzzers side by side, and fails if one finds anything.
# usage: fuzz.sh BUILD_FOLDER SECONDS
set -euo pipefail
FORMATS=$(realpath "$(dirname "$0")/../formats")
readonly FORMATS DURATION=$2
readonly NAMES=(export_file image model_file raw_frame)
mkdir -p "$1/corpus"
cd "$1/corpus"

mkdir -p "${NAMES[@]}"
cp "$FORMATS"/*.ventral export_file
cp "$FORMATS"/*.vmodel model_file
for format in jpg png webp bmp tiff avif; do
  ffmpeg -nostdin -v error -y -f lavfi -i testsrc=s=8x6 -frames:v 1 "image/seed.$format"
done

pids=()
for name in "${NAMES[@]}"; do
  "../bin/fuzz_$name" -max_total_time="$DURATION" -timeout=20 "$name" 2>"$name.log" &
  pids+=($!)
done
status=0
for i in "${!NAMES[@]}"; do
  wait "${pids[i]}" || status=1
  printf '%s: %s\n' "${NAMES[i]}" "$(tail -n 1 "${NAMES[i]}.log")"
done
((status == 0)) || echo "The logs and the inputs that failed are in $PWD" >&2
exit "$status"
