#!/usr/bin/env bash
# Builds the core for WebAssembly, and in Node compares its searches with the native program's.
#
# It needs Node 20, and Rust's library for the target: `rustup target add wasm32-unknown-unknown`. Or set CROSS_RUST
# to the bin folder of another Rust that has it, such as conda-forge's `rust` with `rust-std-wasm32-unknown-unknown`.
set -euo pipefail
cd "$(dirname "$0")/.."

target=${CARGO_TARGET_DIR:-target}
triple=wasm32-unknown-unknown
native=${1:-$target/debug/crownhead}
[[ $# == 1 ]] || cargo build --locked

# Without optimisation it builds in a fraction of the time, and these searches are short.
PATH=${CROSS_RUST:+$CROSS_RUST:}$PATH cargo build --locked --package crownhead-wasm-test --target "$triple" \
    --target-dir "$target/cross" --config profile.dev.opt-level=0
WASM_MODULE=$target/cross/$triple/debug/crownhead_wasm_test.wasm NATIVE_PROGRAM=$native \
    node --test tests/wasm/search.test.mjs
