import assert from "node:assert/strict";
import { test } from "node:test";
import { Site, click, download, shows, square, until } from "./harness.js";

const from = (fen) => `#play?${new URLSearchParams({ fen })}`;
const moves = (page) => page.locator("#play-moves .move").allTextContents();
const label = (page, number) => square(page, "play", number).getAttribute("aria-label");
const reaches = (page, plies) => until(async () => (await moves(page)).length >= plies);

async function drag(page, ...numbers) {
  const [start, end] = await Promise.all(numbers.map((number) => square(page, "play", number).boundingBox()));
  await page.mouse.move(start.x + start.width / 2, start.y + start.height / 2);
  await page.mouse.down();
  await page.mouse.move(end.x + end.width / 2, end.y + end.height / 2, { steps: 4 });
  await page.mouse.up();
}

test("a whole game is won by clicking, kept over a reload, and downloaded", async (t) => {
  const site = await Site.start(t);
  const page = await site.open("");
  await page.getByLabel("Level").fill("1");
  for (let plies = 0; ; plies += 2) {
    await shows(page, "#play-status", /Your move|win|draw/);
    if ((await page.textContent("#play-status")) !== "Your move") break;
    const game = { moves: await moves(page) };
    const [, step] = await site.ask("move", { game, level: 9 });
    for (const number of step.routes[0])
      if (await page.locator("#play-board :is(.movable, .target)").count()) await click(page, "play", number);
    await until(
      async () => (await moves(page)).length > plies + 1 || /win|draw/.test(await page.textContent("#play-status")),
    );
    if (plies === 10) {
      const before = await moves(page);
      await page.reload();
      await reaches(page, 12);
      assert.deepEqual(await moves(page), before);
    }
  }
  assert.equal(await page.textContent("#play-status"), "You win");
  const [replayed] = site.run("replay", await download(page, "Download PDN")).match(/.*Human.*/);
  assert.match(replayed, /champion, level 1/);
  assert.match(replayed, /1-0/);
});

test("an ambiguous jump waits for its route", async (t) => {
  const site = await Site.start(t);
  const page = await site.open(from("B:W6,7,14,15,30,31:B2,4"), { reducedMotion: "no-preference" });
  await shows(page, "#play-detail", "Capturing is compulsory: jump with the piece on 2.");
  await click(page, "play", 4, 8);
  assert.equal(await label(page, 2), "2, black man, can move, must capture");
  await click(page, "play", 2, 18);
  await shows(page, "#play-detail", /Choose the next landing: (9 or 11|11 or 9)/);
  assert.deepEqual(await moves(page), []);
  await click(page, "play", 11);
  await reaches(page, 2);
  assert.equal((await moves(page))[0], "2x11x18");

  await page.getByRole("button", { name: "Undo" }).click();
  await shows(page, "#play-detail", "Capturing is compulsory");
  await drag(page, 2, 9);
  await reaches(page, 1);
  assert.equal((await moves(page))[0], "2x9x18");
});

test("the keyboard alone plays, and the other controls do what they say", async (t) => {
  const site = await Site.start(t);
  const page = await site.open("");
  await shows(page, "#play-status", "Your move");
  await page.getByRole("link", { name: "Tournaments" }).focus();
  for (const key of ["Tab", "Enter", "ArrowUp", "Space"]) await page.keyboard.press(key);
  await reaches(page, 2);
  assert.match((await moves(page))[0], /^11-1[56]$/);
  await page.getByRole("button", { name: "Hint" }).click();
  await page.locator("#play-board .arrow.good").waitFor();
  await page.getByRole("button", { name: "Offer draw" }).click();
  await shows(page, "#play-detail", "declines");

  const height = async () => (await square(page, "play", 1).boundingBox()).y;
  const near = await height();
  await page.getByRole("button", { name: "Flip" }).first().click();
  assert.ok((await height()) < near);
  await page.getByLabel("Evaluation bar").uncheck();
  await page.getByLabel("Square numbers").check();
  await page.getByRole("button", { name: "Resign" }).click();
  await shows(page, "#play-status", "White wins");
  await page.reload();
  await shows(page, "#play-detail", "You resigned.");
  assert.ok(await page.locator("#play-bar").isHidden());
  assert.ok(await page.locator("#play-board.numbered").isVisible());
  await page.getByRole("radio", { name: "White", exact: true }).check();
  await shows(page, "#play-detail", "Black played");
});

test("the database gives its verdict, and a drawn ending can be agreed", async (t) => {
  const site = await Site.start(t);
  const page = await site.open(from("B:WK32:BK1"), { viewport: { width: 360, height: 740 }, hasTouch: true });
  await shows(page, "#play-verdict", "a draw with best play");
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  await page.getByRole("button", { name: "Offer draw" }).tap();
  await shows(page, "#play-detail", "By agreement.");
  assert.match(site.run("replay", await download(page, "Download PDN")), /1\/2-1\/2/);
});

test("a beaten opponent shows the trap that it has stored", async (t) => {
  const site = await Site.start(t);
  const game = { fen: "B:W21-32:B1-12", moves: [] };
  for (let view; view?.result !== "1-0"; [, view] = await site.ask("game", { game })) {
    const level = game.moves.length % 2 ? 1 : 9;
    game.moves.push((await site.ask("move", { game, level, seed: 1 }))[1].move);
  }
  const page = await site.open("#review");
  const stored = { moves: game.moves, side: "black", opponent: { player: "champion" }, level: 1, seed: 1 };
  await page.evaluate((text) => localStorage.setItem("crownhead.game.1", text), JSON.stringify(stored));
  await page.goto("about:blank");
  await page.goto(site.url);
  await shows(page, "#lesson-text", "It went wrong on move");
  const { traps } = JSON.parse(site.run("traps", "--json"));
  assert.equal(traps.length, 1);
  await shows(page, "#lesson-text", `${traps[0].move} loses`);
  assert.equal(await page.locator("#lesson-board .piece").count(), traps[0].fen.match(/\d+/g).length);
});

test("a move made while the server is away is played when it is back", async (t) => {
  const site = await Site.start(t);
  const page = await site.open("", { expected: /net::ERR_/ });
  await shows(page, "#play-status", "Your move");
  await site.kill(site.server);
  await shows(page, "#connection", "not answering");
  await click(page, "play", 11, 15);
  await site.serve();
  await reaches(page, 2);
  assert.equal((await moves(page))[0], "11-15");
  assert.equal(await page.textContent("#connection"), "");
});
