import assert from "node:assert/strict";
import { test } from "node:test";
import { MARKUP, Site, click, shows, square } from "./harness.js";

/** White's fifth move gives two men away. */
const GAME = `[Black "${MARKUP}"]\n[White "Zoë"]\n1. 11-15 24-20 2. 8-11 28-24 {${MARKUP}} 3. 9-13 22-18 4. 15x22 25x18 5. 4-8 20-16 6. 12x28 *\n`;

test("a pasted game is stepped through, with its blunder and the better line", async (t) => {
  const site = await Site.start(t);
  const page = await site.open("#review");
  await page.getByLabel("PDN or FEN").fill(GAME);
  await page.getByRole("button", { name: "Open", exact: true }).click();
  await shows(page, "#review-title", `${MARKUP} against Zoë`);
  await shows(page, "#review-summary", /[1-9] blunder/);
  assert.ok(await page.locator("#review-graph circle.blunder").count());
  for (const key of ["End", "ArrowLeft", "ArrowLeft", "ArrowRight"]) await page.keyboard.press(key);
  await shows(page, "#review-status", "5… 20-16?? is a blunder");
  const [, better] = (await page.textContent("#review-detail")).match(/Better is (\S+)/);
  await page.getByRole("button", { name: "Show the better line" }).click();
  await shows(page, "#review-status", `5… ${better}, a side line`);
  await page.keyboard.press("ArrowRight");
  await shows(page, "#review-status", /^6\. .*a side line/);
  await page.getByRole("button", { name: "Back to the game" }).click();
  await shows(page, "#review-status", "20-16??");
});

test("a dropped file gives its legal games, and bad input says what is wrong", async (t) => {
  const site = await Site.start(t);
  const page = await site.open("", { expected: /status of 400/ });
  await shows(page, "#play-status", "Your move");
  const bytes = [
    ...Buffer.from(
      `${GAME}\n[Event "Bad"]\n1. 11-19 *\n\n[Event "Last"]\n1. 12-16 *`.replaceAll("\n", "\r\n"),
      "latin1",
    ),
  ];
  const dataTransfer = await page.evaluateHandle((bytes) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([new Uint8Array(bytes)], "games.pdn"));
    return transfer;
  }, bytes);
  await page.dispatchEvent("body", "drop", { dataTransfer });
  await shows(page, "#review-error", /Left out 1 game:\s+game 2.*11-19/);
  await shows(page, "#review-title", "against Zoë");
  await page.getByRole("combobox", { name: "Game" }).selectOption("3. Last");
  await shows(page, "#review-moves", "12-16");

  await page.getByText("Open a game or position").click();
  await page.getByLabel("PDN or FEN").fill("B:W33:B1");
  await page.getByRole("button", { name: "Open", exact: true }).click();
  await shows(page, "#review-error", "'33' is not a square");
  await shows(page, "#review-moves", "12-16");
});

test("a position is set up, judged and played from", async (t) => {
  const site = await Site.start(t);
  const page = await site.open("#review", { expected: /status of 400/ });
  await shows(page, "#review-status", "Black to move");
  await page.getByRole("button", { name: "Set up" }).click();
  await click(page, "review", 13);
  await page.getByRole("button", { name: "Analyse" }).click();
  await shows(page, "#setup-error", "12");
  await page.getByRole("button", { name: "Clear the board" }).click();
  await page.getByRole("radio", { name: "White king" }).check();
  await click(page, "review", 18, 19);
  await page.getByRole("radio", { name: "Black king" }).check();
  await click(page, "review", 1);
  await page.getByRole("radio", { name: "White to move" }).check();
  await page.getByRole("button", { name: "Analyse" }).click();
  await shows(page, "#review-summary", "W:WK18,K19:BK1");
  await shows(page, "#review-verdict", "White wins in");
  await shows(page, "#review-lines", "White wins");
  await page.getByRole("link", { name: "Play from here" }).click();
  await shows(page, "#play-verdict", "White wins in");
  assert.equal(await square(page, "play", 18).getAttribute("aria-label"), "18, white king, can move");
});
