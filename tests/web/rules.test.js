// The page and its exports, in games other than English checkers.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { Site, TINY, download, dropFile, goTo, inBrowsers, playedMoves, press, reaches, shows } from "./harness.js";

const square = (page, board, label) => page.locator(`#${board}-board [data-label="${label}"]`);
const playFrom = (rules, fen) => `#play?${new URLSearchParams({ rules, fen })}`;

async function click(page, ...labels) {
  for (const label of labels) await square(page, "play", label).click();
}

inBrowsers("a flying king chooses where to land, and the compulsory capture is explained", async (site) => {
  const page = await site.open(playFrom("russian", "W:WKa1:Bc3,a7"));
  await shows(page, "#play-detail", "jump with the piece on a1");
  await click(page, "a1");
  await shows(page, "#play-detail", "From a1 it can go to");
  assert.equal(await page.locator("#play-board .target").count(), 5);
  await click(page, "f6");
  await reaches(page, 2);
  assert.equal((await playedMoves(page))[0], "a1:f6");
  await press(page, "Resign");
  await shows(page, "#play-status", "Black wins");
  assert.match(readFileSync(await download(page, "Download PDN"), "utf8"), /Result "0-1"[^]*GameType "25,/);

  await page.goto(site.url + playFrom("italian", "W:W21,K24:B18,20"));
  await shows(page, "#play-detail", "a king's capture comes before a man's: jump with the piece on 24.");
  const [first, board] = await Promise.all(
    [square(page, "play", 1), page.locator("#play-board")].map((at) => at.boundingBox()),
  );
  assert.deepEqual([first.x, first.y], [board.x, board.y]);
});

inBrowsers("the rules are chosen in the header, or come with a run or a file", async (site) => {
  site.run("train", ...TINY, "--rules", "spanish", "--generations", "1", "--out", "iberian");
  const page = await site.open("", { expected: /status of 400/ });
  await page.getByLabel("Rules").selectOption("brazilian");
  await click(page, "c3", "d4");
  await reaches(page, 2);
  await page.reload();
  await reaches(page, 2);
  assert.equal(await page.getByLabel("Rules").inputValue(), "brazilian");

  await page.getByLabel("Opponent").selectOption("iberian");
  await click(page, 11, 15);
  await reaches(page, 2);
  assert.equal(await page.getByLabel("Rules").inputValue(), "spanish");

  await goTo(page, "Review");
  await shows(page, "#review-title", "A position");
  await dropFile(page, '[White "A"][Black "B"] 1. c3-d4 f6-g5 *');
  await shows(page, "#review-error", "could be russian or brazilian or czech");
  await page.getByLabel("Rules").selectOption("czech");
  await square(page, "review", "a1").waitFor();
  await dropFile(page, '[White "A"][Black "B"] 1. c3-d4 f6-g5 *');
  await shows(page, "#review-title", "A against B");
  await page.reload();
  await shows(page, "#review-moves", "1.c3-d4f6-g5");

  await goTo(page, "Practice");
  await press(page, "Win an ending");
  await shows(page, "#practice-status", "Black to play and win");
  assert.ok(await page.getByLabel("Ballot").isHidden());
});

inBrowsers("an exported page plays its network's game", async (site) => {
  site.run("export", "champion", "--rules", "czech", "-o", "czech.html");
  const page = await site.openFile("czech.html");
  await click(page, "g3", "h4");
  await reaches(page, 2);
  await shows(page, "header", "Czech draughts");
});

test("an exported module and the server play other rules alike, and refuse to mix them", async (t) => {
  const site = await Site.start(t);
  site.run("export", "russian-champion", "-o", "russian.mjs");
  const { levelMove, legalMoves, rules, START } = await import(pathToFileURL(join(site.folder, "russian.mjs")));
  assert.deepEqual([rules, legalMoves(START).includes("c3-d4")], ["russian", true]);
  const game = { rules, moves: ["c3-d4"] };
  assert.equal(await levelMove(game, 6, 1), (await site.ask("move", { game, level: 6, seed: 1 }))[1].move);
  const { rule_sets } = (await site.ask("about"))[1];
  assert.deepEqual(rule_sets.map(({ first }) => first[0]).join(""), "bwwbwww");
  const [status, { error }] = await site.ask("move", { game, opponent: { player: "evolved", rules: "english" } });
  assert.deepEqual([status, error], [400, "evolved is for english rules, and the rules in use are russian"]);
});
