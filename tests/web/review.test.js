import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { MARKUP, Site, click, download, dropFile, goTo, inBrowsers, pieces, press, shows, square } from "./harness.js";

/** White's fifth move gives two men away. */
const GAME = `[Black "${MARKUP}"]\n[White "Zoë"]\n1. 11-15 24-20 2. 8-11 28-24 {${MARKUP}} 3. 9-13 22-18 4. 15x22 25x18 5. 4-8 20-16 6. 12x28 *\n`;

inBrowsers("a pasted game is stepped through, with its blunder and the better line", async (site) => {
  const page = await site.open("#review");
  await page.getByLabel("PDN or FEN").fill(GAME);
  await press(page, "Open");
  await shows(page, "#review-title", `${MARKUP} against Zoë`);
  await shows(page, "#review-summary", /[1-9] blunder/);
  assert.ok(await page.locator("#review-graph circle.blunder").count());
  for (const key of ["End", "ArrowLeft", "ArrowLeft", "ArrowRight"]) await page.keyboard.press(key);
  await shows(page, "#review-status", "5… 20-16?? is a blunder");
  const [, better] = (await page.textContent("#review-detail")).match(/Better is (\S+)/);
  await press(page, "Show the better line");
  await shows(page, "#review-status", `5… ${better}, a side line`);
  await page.keyboard.press("ArrowRight");
  await shows(page, "#review-status", /^6\. .*a side line/);
  const sideLine = page.locator("#review-side-line .move");
  assert.equal(await sideLine.first().textContent(), better);
  assert.equal(await sideLine.nth(1).getAttribute("aria-current"), "step");
  await page.reload();
  await shows(page, "#review-status", /^6\. .*a side line/);
  await sideLine.first().click();
  await shows(page, "#review-status", `5… ${better}, a side line`);
  await press(page, "Back to the game");
  await shows(page, "#review-status", "20-16??");

  const [, score] = (await page.textContent("#review-detail")).match(/It leaves (\+\d\.\d\d)/);
  await dropFile(page, readFileSync(await download(page, "Save with notes")));
  await page.locator("#review-moves .noted", { hasText: "20-16" }).click();
  await shows(page, "#review-comments", `Leaves ${score}`);
});

inBrowsers("the book's moves are offered, and the players' own scores are plotted", async (site) => {
  const page = await site.open("#review");
  await dropFile(
    page,
    "1. 11-15 {+0.05/book 0.000s} 23-19 {-0.10/17 0.010s} 2. 8-11 {+0.20/9 1.500s} 22-17 {0.250s} *",
  );
  await shows(page, "#review-book", /^Book\d+-\d+ [+\u2212-]?0\.\d\d/);
  const points = async (side) => (await page.getAttribute(`#review-graph .of-${side}`, "points")).split(" ").length;
  assert.deepEqual([await points("black"), await points("white")], [2, 1]);
  assert.equal(await page.locator("#review-moves .noted").count(), 0);
  for (const said of ["+0.05 from its book", "+0.10 at depth 17, in 0.01 s", "+0.20 at depth 9", "White took 0.25 s"]) {
    await page.keyboard.press("ArrowRight");
    await shows(page, "#review-comments", said);
  }
  await page.keyboard.press("Home");
  await page.locator("#review-book button", { hasText: "9-14" }).click();
  await shows(page, "#review-status", "1. 9-14, a side line");
});

inBrowsers("comments are shown, variations are walked, and side lines are saved", async (site) => {
  const page = await site.open("#review");
  await dropFile(page, `[Site "Here"] {Intro} 1. 11-15! {${MARKUP}} (1. 9-14 22-18 {Sharp} (1... 22-17) 2. 5-9) *`);
  await shows(page, "#review-comments", "Intro");
  await page.keyboard.press("ArrowRight");
  await shows(page, "#review-comments", MARKUP);
  await shows(page, "#review-moves .noted", "11-15!");
  await press(page, "Instead 9-14 22-18 5-9");
  await page.keyboard.press("ArrowRight");
  await shows(page, "#review-comments", "Sharp");
  await press(page, "Instead 22-17");
  await shows(page, "#review-status", "1… 22-17, a side line");
  await click(page, "review", 11, 15);
  await shows(page, "#review-status", "2. 11-15, a side line");
  await click(page, "review", 24, 20);
  await shows(page, "#review-status", "2… 24-20, a side line");
  await press(page, "Delete from here");
  await shows(page, "#review-status", "2. 11-15, a side line");
  await page.reload();
  await shows(page, "#review-status", "2. 11-15, a side line");
  const saved = readFileSync(await download(page, "Save with notes"), "utf8").replaceAll("\n", " ");
  assert.ok(saved.includes('[Site "Here"]'), saved);
  assert.ok(saved.includes(`11-15! {${MARKUP}} (1. 9-14 22-18 {Sharp} (1... 22-17 2. 11-15) 2. 5-9) *`), saved);
});

test("the notes on four plies come in one request, and a ballot has no mark", async (t) => {
  const site = await Site.start(t);
  const game = { moves: ["10-14", "22-18", "12-16", "24-20", "16-19", "23x16"] };
  const [, { notes }] = await site.ask("notes", { game, after: 1 });
  assert.deepEqual(
    notes.map(({ ply }) => ply),
    [2, 3, 4, 5],
  );
  assert.deepEqual([notes[0].mark, notes[1].mark], [null, null]);
  assert.deepEqual((await site.ask("notes", { game, after: 9 }))[1], { notes: [] });
  assert.equal((await site.ask("annotated", { pdn: "11-15 *", lines: [{ fen: "B:W18:B1" }] }))[0], 400);
});

inBrowsers("a dropped file gives its legal games, and bad input says what is wrong", async (site) => {
  const page = await site.open("", { expected: /status of 400/ });
  await shows(page, "#play-status", "Your move");
  const bad = '[Event "Bad"]\n1. 11-19 *\n\n'.repeat(12);
  await dropFile(
    page,
    Buffer.from(`${GAME}\n${bad}[Event "Last"]\n1. 12-16 23_19 *`.replaceAll("\n", "\r\n"), "latin1"),
  );
  await shows(page, "#review-title", "against Zoë");
  await page.getByText("Left out 12 games").click();
  const faults = await page.locator("#review-left-out li").allInnerTexts();
  assert.deepEqual(
    faults.map((fault) => Number(fault.match(/^Game (\d+).*11-19/)[1])),
    [2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13],
  );
  await press(page, "14. Last");
  await shows(page, "#review-warnings", "23_19");
  await shows(page, "#review-moves", "12-16");

  await page.getByText("Open a game or position").click();
  await page.getByLabel("PDN or FEN").fill("B:W33:B1");
  await press(page, "Open");
  await shows(page, "#review-error", "'33' is not a square");
  await shows(page, "#review-moves", "12-16");
});

inBrowsers("a position is set up, judged and played from", async (site) => {
  const page = await site.open("#review", { expected: /status of 400/ });
  await shows(page, "#review-status", "Black to move");
  await press(page, "Set up");
  await click(page, "review", 13);
  await press(page, "Analyse");
  await shows(page, "#setup-error", "12");
  await press(page, "Clear the board");
  await page.getByRole("radio", { name: "White king" }).check();
  await click(page, "review", 18, 19);
  await page.getByRole("radio", { name: "Black king" }).check();
  await click(page, "review", 1);
  await page.getByRole("radio", { name: "Black man" }).check();
  await click(page, "review", 30);
  await shows(page, "#setup-note", "crowned on 30");
  await page.keyboard.press("ArrowRight");
  assert.equal(await square(page, "review", 30).getAttribute("aria-label"), "30, black king");
  await click(page, "review", 30);
  await page.getByRole("radio", { name: "White to move" }).check();
  await press(page, "Analyse");
  await shows(page, "#review-summary", "W:WK18,K19:BK1");
  await shows(page, "#review-verdict", "White wins in");
  await shows(page, "#review-lines", "White wins");
  await page.getByRole("link", { name: "Play from here" }).click();
  await shows(page, "#play-verdict", "White wins in");
  assert.equal(await square(page, "play", 18).getAttribute("aria-label"), "18, white king, can move");
});

const OPENINGS = ["9-13 22-18", "9-14 22-17", "10-14 24-19", "11-15 23-19", "12-16 24-20"];
const COLLECTION = OPENINGS.map(
  (moves, index) =>
    `[Event "Round ${index + 1}"] [Date "195${index}.??.??"] [Black "Zoë"] [White "Al"] 1. ${moves} ${index % 2 ? "0-1" : "1-0"}\n`,
).join("\n");

const listed = (page) => page.locator("#review-games button");

async function isAt(page, event, status) {
  await shows(page, "#review-status", status);
  await shows(page, "#review-details", event);
  await shows(page, "#review-games [aria-current]", event);
}

inBrowsers("a game is found by its tags, and the arrow keys then step through it", async (site) => {
  const page = await site.open("#review");
  await dropFile(page, COLLECTION);
  await listed(page).nth(2).click();
  await page.keyboard.press("ArrowRight");
  await isAt(page, "Round 3", "1. 10-14");
  await page.keyboard.press("ArrowDown");
  await isAt(page, "Round 4", "Black to move");
  await page.getByRole("searchbox").click();
  await page.keyboard.type("ZOE 0-1");
  assert.deepEqual(await listed(page).allTextContents(), [
    "2. Zoë against Al Round 2 · 1951 · 0-1",
    "4. Zoë against Al Round 4 · 1953 · 0-1",
  ]);
  for (const key of ["Enter", "End"]) await page.keyboard.press(key);
  await isAt(page, "Round 2", "1… 22-17");
  await page.getByRole("searchbox").click();
  await click(page, "review", 1);
  await page.keyboard.press("ArrowLeft");
  await isAt(page, "Round 2", "1. 9-14");
});

inBrowsers("the game and move outlast a slow answer, a reload, Play and another game", async (site) => {
  const page = await site.open("#review", { expected: /status of 404/ });
  await dropFile(page, COLLECTION);
  await isAt(page, "Round 1", "Black to move");
  await site.whilePaused(async () => {
    await listed(page).nth(4).click();
    await page.keyboard.press("ArrowRight");
    assert.equal(await pieces(page, "review"), 0);
  });
  await isAt(page, "Round 5", "1. 12-16");
  await page.reload();
  await isAt(page, "Round 5", "1. 12-16");
  await goTo(page, "Play from here");
  await shows(page, "#play-status", "Your move");
  await press(page, "Review");
  await shows(page, "#review-title", "Human");
  await page.evaluate(() => history.go(-2));
  await isAt(page, "Round 5", "1. 12-16");

  await page.evaluate(() => (location.hash = "review?tournament=gone.pdn&number=1"));
  await shows(page, "#review-error", "no tournament 'gone.pdn'");
  assert.deepEqual([await pieces(page, "review"), await page.textContent("#review-title")], [0, ""]);
});

inBrowsers("a FEN with a man on his crowning row gets a warning", async (site) => {
  const page = await site.open("#review");
  await dropFile(page, "B:W18:B30");
  await shows(page, "#review-warnings", "man on 30 stands on his crowning row");
  await goTo(page, "Play from here");
  await shows(page, "#play-warning", "man on 30 stands on his crowning row");
});
