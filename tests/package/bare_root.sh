#!/usr/bin/env bash
# Tries what is shipped on systems that have nothing else. Too slow for CI; run it before a release,
# as root, after ./run demo and ./run package. It needs debootstrap, and buildah for the image.
# usage: bare_root.sh WORK_FOLDER (deb | python | examples | image | clone | debian13 | arm)...
set -euo pipefail
SOURCE=$(realpath "$(dirname "$0")/../..")
WORK=$(realpath -m "$1")
readonly SOURCE WORK CLIPS=$SOURCE/build/demo

# Runs a script in a copy of the bare root, with mounts that end with it. Under chroot, the tests
# could make no namespace of their own.
in_bare_root() {
  local root=$WORK/$1
  mkdir -p "$root/clips" && cp "$CLIPS"/*.{enroll,unseen}.mp4 "$root/clips"
  # shellcheck disable=SC2016 # The inner shell expands these.
  unshare --mount --pid --fork sh -ec 'mount --bind "$0" "$0"; cd "$0"; mount -t proc proc proc
    mount --rbind /dev dev; mount --rbind /sys sys; pivot_root . mnt; cd /
    export HOME=/root PATH=/usr/sbin:/usr/bin; exec /bin/bash -ec "$1"' "$root" "$2"
}

# copy_base NAME [RELEASE]. A root that is there is used again, with what it has built.
copy_base() {
  local release=${2:-bookworm}
  [[ ! -d $WORK/$1 ]] || return 0
  [[ -d $WORK/$release ]] || debootstrap --variant=minbase "$release" "$WORK/$release"
  cp -aT "$WORK/$release" "$WORK/$1"
}

copy_source() {
  mkdir -p "$WORK/$1/source"
  git -C "$SOURCE" ls-files | tar -C "$SOURCE" -cT - | tar -xC "$WORK/$1/source"
}

# Says in how many unseen frames each object is found, given a server that is starting.
# shellcheck disable=SC2016 # The shell that runs it expands these.
readonly TRY='ventral status --wait 60
for o in box cup; do ventral-trainer enroll --server 127.0.0.1:50051 $o /clips/$o.enroll.mp4; done
for o in box cup; do ventral recognize /clips/$o.unseen.mp4 | grep -c ^$o; done'

deb() {
  copy_base deb
  cp "$SOURCE"/build/ventral_*.deb "$WORK/deb/tmp"
  in_bare_root deb "apt-get update -qq
    apt-get install -y -qq --no-install-recommends /tmp/*.deb >/dev/null
    runuser -u ventral -- ventral-server --config /etc/ventral/server.toml &
    $TRY"
}

image() {
  export BUILDAH_ISOLATION=chroot BUILDAH_FORMAT=docker STORAGE_DRIVER=vfs
  local base container
  copy_base image
  base=$(buildah from scratch)
  buildah copy --quiet "$base" "$WORK/image" /
  buildah commit --quiet --rm "$base" ventral-base
  mkdir -p "$WORK/clone/root/.cache/ccache" # After `clone`, this saves compiling it all again.
  buildah bud --volume "$WORK/clone/root/.cache/ccache:/root/.cache/ccache" \
    --pull-never --build-arg BASE=localhost/ventral-base --tag ventral \
    --file "$SOURCE/docker/Dockerfile" "$SOURCE"
  container=$(buildah from --pull-never localhost/ventral)
  # shellcheck disable=SC2016 # The container's shell expands these.
  buildah run --volume "$CLIPS:/clips:ro" "$container" bash -ec 'ventral-start & trap "kill $!" EXIT
    until curl --fail --silent http://127.0.0.1:9464/readyz; do kill -0 $!; sleep 1; done; id
    cd /var/lib/ventral/credentials; export VENTRAL_CA=tls.crt VENTRAL_TOKEN_FILE=manage.token
    '"$TRY"
  buildah rm "$container"
}

clone() {
  copy_base "${1:-clone}" "${2:-}"
  copy_source "${1:-clone}"
  in_bare_root "${1:-clone}" 'cd /source; export CI=true; ./run demo; ./run test'
}

debian13() { clone debian13 trixie; }

# Cross-builds, and emulates a processor with the dot-product instruction and one without.
arm() {
  local libraries
  libraries=$(sed -n '/^readonly BUILD_PACKAGES/,/^)/p' "$SOURCE/run" | grep -o '[^ ]*-dev\b' |
    sed 's/$/:arm64/' | xargs)
  copy_base arm
  copy_source arm
  mkdir -p "$WORK/arm/source/build/tools"
  cp -rL "$SOURCE/build/tools/dinov2-small" "$WORK/arm/source/build/tools"
  in_bare_root arm "dpkg --add-architecture arm64; apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $libraries \
      crossbuild-essential-arm64 cmake ninja-build pkgconf{,:arm64} protobuf-compiler{,-grpc} \
      qemu-user >/dev/null
    /source/tests/package/arm.sh"
}

with_server() (
  rm -f "$WORK"/gallery.db*
  "$SOURCE/build/bin/ventral-server" --gallery "$WORK/gallery.db" &
  trap 'kill $! && wait $!' EXIT
  "$SOURCE/build/bin/ventral" status --wait 60
  "$@"
)

python() {
  local origin
  for origin in "$SOURCE"/build/ventral-*.whl "git+file://$SOURCE#subdirectory=client/python"; do
    python3 -m venv --clear "$WORK/venv"
    "$WORK/venv/bin/pip" install --quiet "$origin" opencv-python-headless
    with_server "$WORK/venv/bin/python" "$SOURCE/client/examples/robot_loop.py" \
      127.0.0.1:50051 cup "$CLIPS"/cup.{enroll,unseen}.mp4 | grep -c ^steer
  done
}

examples() {
  cmake --install "$SOURCE/build" --prefix "$WORK/prefix" >/dev/null
  cp -r "$SOURCE/client/examples" "$WORK"
  cmake -S "$WORK/examples" -B "$WORK/objects" -G Ninja -DCMAKE_PREFIX_PATH="$WORK/prefix"
  cmake --build "$WORK/objects"
  "$WORK/objects/in_process" "$WORK/own.db" box "$CLIPS"/box.{enroll,unseen}.mp4 | grep -c box
  with_server "$WORK/objects/robot_loop" 127.0.0.1:50051 cup "$CLIPS"/cup.{enroll,unseen}.mp4 80 |
    grep -c ^steer
}

mkdir -p "$WORK"
for check in "${@:2}"; do "$check"; done
