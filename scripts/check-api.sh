#!/usr/bin/env bash
# Checks that programs written for the last release still work. It builds that release's library tests and examples
# against today's library, without its default features, and runs their tests.
#
# It needs the git history. LIBRARY is a libcrownhead.rlib in a build folder of Cargo's, and is built if none is given.
#
#     scripts/check-api.sh [LIBRARY]
set -euo pipefail
cd "$(dirname "$0")/.."

release=fe3141c
library=${1:-${CARGO_TARGET_DIR:-target}/debug/libcrownhead.rlib}
[[ $# == 1 ]] || cargo build --locked --lib --no-default-features

work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
git archive "$release" examples tests/library.rs tests/data | tar -x -C "$work"
for source in "$work"/tests/library.rs "$work"/examples/*.rs; do
    rustc --edition 2024 --test -C opt-level=1 --cap-lints allow "$source" -o "$work/test" \
        --extern "crownhead=$library" -L "dependency=$(dirname "$library")/deps"
    "$work/test" --quiet
done
