#!/bin/sh
# The image's default command: serves with TLS and tokens, which it makes in the volume at first.
# VENTRAL_HOST is the name or address by which clients reach it. Flags are passed on.
set -eu
folder=/var/lib/ventral/credentials
[ -e "$folder" ] || ventral-server credentials "$folder" --host "${VENTRAL_HOST:-ventral}"
exec ventral-server --config "$folder/server.toml" --monitor 0.0.0.0:9464 "$@"
