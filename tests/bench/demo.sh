#!/usr/bin/env bash
# Enrolls two objects from the first 60% of their videos and recognizes them in the rest.
# usage: demo.sh FOLDER_WITH_VIDEOS OUTPUT_FOLDER [--web]
set -euo pipefail
readonly VIDEOS=$1 OUT=$2 WEB=${3:-}
readonly OBJECTS=(box cup)
readonly ENROLLED_PERCENT=60
PATH=$(realpath "$(dirname "$0")/../../build/bin"):$PATH

# FFmpeg is kept quiet: box.mp4 starts with a few damaged packets, which do no harm.
write_clip() {
  ffmpeg -nostdin -y -v fatal -i "$1" -an -vf "trim=$2,setpts=N/FRAME_RATE/TB" \
    -fps_mode passthrough -preset veryfast -crf 15 "$3"
}

split_video() {
  local video=$VIDEOS/$1.mp4 frames cut
  frames=$(ffprobe -v fatal -count_frames -select_streams v -show_entries stream=nb_read_frames \
    -of default=noprint_wrappers=1:nokey=1 "$video")
  cut=$((frames * ENROLLED_PERCENT / 100))
  write_clip "$video" "end_frame=$cut" "$OUT/$1.enroll.mp4"
  write_clip "$video" "start_frame=$cut" "$OUT/$1.unseen.mp4"
}

recognize() {
  local start milliseconds
  start=$(date +%s%3N)
  ventral recognize --json "$OUT/$1.unseen.mp4" >"$OUT/$1.jsonl"
  milliseconds=$(($(date +%s%3N) - start))
  jq --slurp --raw-output --arg name "$1" --argjson ms "$milliseconds" '
    (map(select(any(.detections[]; .label == $name))) | length) as $hits
    | (map(select(any(.detections[]; .label != $name))) | length) as $wrong
    | "\($name): found in \($hits) of \(length) unseen frames (\(100 * $hits / length | floor)%),"
      + " another object named in \($wrong), at \(1000 * length / $ms | floor) frames a second"
  ' "$OUT/$1.jsonl"
  ventral recognize --output "$OUT/$1.annotated.mp4" "$OUT/$1.unseen.mp4" >/dev/null
}

mkdir -p "$OUT"
rm -f "$OUT"/gallery.db*
for object in "${OBJECTS[@]}"; do split_video "$object"; done

cameras=()
for object in "${OBJECTS[@]}"; do cameras+=(${WEB:+--camera "$object=$OUT/$object.unseen.mp4"}); done
exec {server_output}< <(exec ventral-server --gallery "$OUT/gallery.db" --listen 127.0.0.1:0 \
  "${cameras[@]}" 2>"$OUT/server.log")
readonly SERVER=$!
if ! read -r -u "$server_output" _ _ VENTRAL_SERVER; then
  cat "$OUT/server.log" >&2
  exit 1
fi
trap 'kill "$SERVER" && wait "$SERVER"' EXIT
export VENTRAL_SERVER
echo "Started a server on $VENTRAL_SERVER."

for object in "${OBJECTS[@]}"; do
  printf '\nEnrolling the %s from the first %d%% of its video\n' "$object" "$ENROLLED_PERCENT"
  ventral-trainer enroll --server "$VENTRAL_SERVER" --contact-sheet "$OUT/$object.views.jpg" \
    "$object" "$OUT/$object.enroll.mp4"
done

if [[ $WEB ]]; then
  printf '\nChoose "box" or "cup" as the source to see the rest of their videos. Ctrl-C ends it.\n'
  ventral web
  exit
fi

printf '\nRecognizing the rest\n'
for object in "${OBJECTS[@]}"; do recognize "$object"; done
printf '\nWatch %s\n  and %s\n' "$OUT/box.annotated.mp4" "$OUT/cup.annotated.mp4"
