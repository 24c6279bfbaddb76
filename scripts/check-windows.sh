#!/usr/bin/env bash
# Builds the program and the CheckerBoard DLL for Windows, and under Wine compares seeded runs with native ones,
# plays games through the DLL, and tries what Windows does differently: locks, Ctrl-C and child engines.
#
# It needs Debian's wine, wine64 and gcc-mingw-w64-x86-64, and Rust's library for the target:
# `rustup target add x86_64-pc-windows-gnu`. Or install Debian's rustc-web, cargo-web and rust-web-src and set
# CROSS_RUST=/usr/bin, and the library is built from source.
set -euo pipefail
cd "$(dirname "$0")/.."

triple=x86_64-pc-windows-gnu
built=target/windows/$triple/debug
cross() {
    PATH=${CROSS_RUST:+$CROSS_RUST:}$PATH RUSTC_BOOTSTRAP=${CROSS_RUST:+1} \
        cargo "$1" ${CROSS_RUST:+-Zbuild-std} --locked --target "$triple" --target-dir target/windows "${@:2}"
}
cargo build --locked --target-dir target
cross build
cross rustc --lib --crate-type cdylib --no-default-features --features checkerboard
x86_64-w64-mingw32-gcc tests/checkerboard/host.c -o "$built/host.exe"
x86_64-w64-mingw32-gcc -shared tests/wine/bcryptprimitives.c -ladvapi32 -o "$built/bcryptprimitives.dll"

export WINEPREFIX=$PWD/target/windows/prefix WINEDEBUG=-all
native=$PWD/target/debug/crownhead
program=$PWD/$built/crownhead.exe
scripts/same-bytes.sh "$native" wine "$program"

work=$(mktemp -d)
trap 'wineserver -k || true; rm -r "$work"' EXIT
cp "$built"/{host.exe,crownhead.dll,bcryptprimitives.dll} "$work"
cd "$work"
export CROWNHEAD_HOME=home

# Waits up to a minute for a command to succeed.
await() {
    for _ in {1..600}; do
        "$@" &>/dev/null && return
        sleep 0.1
    done
    echo "it never happened: $*" >&2
    return 1
}
refuses() {
    local said
    said=$(! wine "$program" "${@:2}" 2>&1)
    grep "$1" <<<"$said"
}
no_engines() {
    ! pgrep -f 'crownhead.exe engine'
}

echo "== The DLL plays whole games"
wine host.exe crownhead.dll >games.pdn
"$native" replay games.pdn | grep '^3 of 3 games are legal'

echo "== A run is locked while it trains, can be read meanwhile, and resumes after Ctrl-C"
set -m # Without job control, the background would ignore Ctrl-C.
wine "$program" train --set hidden=8 --set games=64 --set games_growth=0 --out run --forever >run.log </dev/null &
await test -f run/checkpoints/00000002.ckpt
refuses 'another process' resume run
wine "$program" status run >/dev/null
kill -INT $!
wait $! || [[ $? == 130 ]]
grep 'Stopped at generation' run.log
wine "$program" resume run --time 1s | grep Finished

echo "== A match has its file to itself, lets it be read, and takes its engines with it when it is killed"
engine="hub:'$(winepath -w "$program" | tr '\134' /)' engine material"
match=(match "$engine" random --depth 2 --seed 1 --pdn match.pdn)
wine "$program" "${match[@]}" --games 10000 &>/dev/null </dev/null &
await test -s match.pdn
refuses 'another process' "${match[@]}" --games 10000
await wine "$program" replay match.pdn
kill -KILL $!
await no_engines
printf '[Event "Crownhead ma' >>match.pdn
wine "$program" "${match[@]}" --games "$((($(grep -c '^\[Event' match.pdn) / 2 + 5) * 2))" >/dev/null
"$native" replay match.pdn --quiet

echo "== The endgame database builds"
wine "$program" endgame build --pieces 3
"$native" endgame verify
echo "All is well under Wine."
