#!/usr/bin/env bash
# Shows that another build trains to the very bytes of this machine's, for each strategy and across a resume:
#
#     scripts/same-bytes.sh target/debug/crownhead qemu-aarch64 other/crownhead
#
# The first word is the native program, and the rest is the command that runs the other.
set -euo pipefail

native=${1:?give the native program, then the command that runs the other}
other=("${@:2}")
mkdir -p target
work=$(mktemp -d target/same-bytes.XXXXXX)
trap 'rm -r "$work"' EXIT

compare() {
    local recipe=(train --config "$@" --set rating_depth=2 --seed 7)
    "$native" "${recipe[@]}" --out "$work/native-$1" --generations 3
    "${other[@]}" "${recipe[@]}" --out "$work/other-$1" --generations 2
    "${other[@]}" resume "$work/other-$1" --generations 3
    "$native" export "$work/native-$1" -o "$work/native.crown" --force
    "${other[@]}" export "$work/other-$1" -o "$work/other.crown" --force
    diff -r "$work"/{native,other}-"$1"/checkpoints >&2
    cmp "$work"/{native,other}.crown >&2
} >/dev/null

compare memetic --set hidden=72,8 --set games=96 --set games_growth=0 --set batch=64
compare es --set hidden=24 --set rounds=3 --set population=8
compare coevolution --set rounds=2 --set population=8 --set population_growth=4
compare fogel1999 --set population=6 --set opponents=2 --set depth=2
compare blondie24 --set population=6 --set opponents=1 --set depth=2 --set islands=2 --set island_interval=2 \
    --set island_games=8
echo "Every checkpoint and export has the same bytes."
