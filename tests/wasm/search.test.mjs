// scripts/check-wasm.sh builds the module and runs this.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import process from "node:process";
import { test } from "node:test";

/* global WebAssembly */
const { WASM_MODULE, NATIVE_PROGRAM } = process.env;

// With no imports, the module has no clock, file or thread to reach for.
const wasm = (await WebAssembly.instantiate(readFileSync(WASM_MODULE), {})).instance.exports;

const native = (...words) => JSON.parse(execFileSync(NATIVE_PROGRAM, [...words.map(String), "--json"]));

function analyze(fen, depth, nodes) {
  Buffer.from(fen).forEach((character) => wasm.push_fen(character));
  const start = wasm.analyze(depth, nodes);
  const memory = Buffer.from(wasm.memory.buffer);
  return JSON.parse(memory.toString("utf8", start, memory.indexOf(0, start)));
}

for (const fen of ["B:W21-32:B1-12", "W:W18,21,23,26,27,30,K6:B1,3,7,8,12,16,K29", "B:WK14,K23,28,32:BK1,K2,5,12"]) {
  for (const [limit, depth, nodes] of [
    ["--depth", 6, 0],
    ["--nodes", 0, 10000],
  ]) {
    test(`${limit} finds the native move and score in ${fen}`, () => {
      const found = analyze(fen, depth, nodes);
      const expected = native("analyze", "--fen", fen, limit, depth || nodes, "--lines", 1, "--endgame", "off");
      assert.deepEqual(
        [found.move, Math.fround(found.score), found.depth],
        [expected.best_move, Math.fround(expected.score), expected.depth],
      );
    });
  }
}

test("the referee plays an untimed game to its end", () => {
  assert.ok(wasm.play_game(2, 0) > 20);
  assert.ok(wasm.play_game(0, 200) > 20);
});
