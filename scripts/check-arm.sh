#!/usr/bin/env bash
# Builds for 64-bit ARM, and under emulation runs the kernel tests and compares seeded runs with native ones.
#
# It needs Debian's qemu-user, gcc-aarch64-linux-gnu and libc6-dev-arm64-cross, and Rust's library for the
# target: `rustup target add aarch64-unknown-linux-gnu`. Or set CROSS_RUST to the bin folder of another Rust that
# has it, such as conda-forge's `rust` with `rust-std-aarch64-unknown-linux-gnu`.
set -euo pipefail
cd "$(dirname "$0")/.."

triple=aarch64-unknown-linux-gnu
emulator=(qemu-aarch64 -L /usr/aarch64-linux-gnu)
cross() {
    PATH=${CROSS_RUST:+$CROSS_RUST:}$PATH \
        CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc \
        CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER=${emulator[*]} \
        cargo "$1" --locked --target "$triple" --target-dir target/arm "${@:2}"
}

cargo build --locked --target-dir target
cross build
cross test --lib -- network:: evolution:: seed::
CROWNHEAD_SIMD='' scripts/same-bytes.sh target/debug/crownhead \
    env CROWNHEAD_SIMD=neon "${emulator[@]}" "target/arm/$triple/debug/crownhead"
