import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { MARKUP, Site, TINY, click, download, shows, until } from "./harness.js";

test("a run is followed live, overlaid, downloaded and played, and is not disturbed", async (t) => {
  const site = await Site.start(t);
  const page = await site.open("#watch");
  await shows(page, "#watch-empty", "No runs here yet");
  const training = site.spawn(
    "train",
    ...TINY,
    "--seed",
    "1",
    "--threads",
    "1",
    "--forever",
    "--out",
    `runs/${MARKUP}`,
  );
  await shows(page, "#watch-state", "training");
  assert.equal(await page.inputValue("#watch-run"), `runs/${MARKUP}`);
  const newest = async () => Number((await page.textContent("#watch-generation-number")).replaceAll(",", ""));
  const first = await newest();
  await until(async () => (await newest()) > Math.max(first, 20));
  await shows(page, "#watch-figures", /[+−]\d+ to [+−]\d+/);
  await page.locator("#showcase-board .last").first().waitFor();
  await site.kill(training);

  const heat = () => page.locator("#values-man li").allTextContents();
  await page.locator("#watch-generation").fill("0");
  await shows(page, "#values-man figcaption", /averages (1\.0|0\.9)/);
  await until(async () => {
    const [, { man }] = await site.ask(`values?${new URLSearchParams({ run: `runs/${MARKUP}`, generation: 0 })}`);
    return (await heat()).join() === man.map((value) => value?.toFixed(2)).join();
  });
  const untaught = await heat();
  await page.locator("#watch-generation").fill("20");
  await until(async () => (await heat()).join() !== untaught.join());

  site.run("train", ...TINY, "--seed", "1", "--generations", "20", "--out", "unwatched");
  site.run("export", "unwatched@20", "-o", "twin.crown");
  assert.deepEqual(
    readFileSync(await download(page, "Download .crown")),
    readFileSync(join(site.folder, "twin.crown")),
  );
  await page.getByRole("checkbox", { name: "unwatched" }).check();
  await until(async () => (await page.locator("#watch-chart .band").count()) === 2);
  await shows(page, "#watch-state", "stopped");

  await page.getByRole("link", { name: "Play this generation" }).click();
  await shows(page, "#opponent-generation-number", "20");
  await shows(page, "#play-status", "Your move");
  await click(page, "play", 11, 15);
  await shows(page, "#play-detail", "White played");
});

test("a cross table fills as the games are played, and leads to each of them", async (t) => {
  const site = await Site.start(t);
  const page = await site.open("#tournaments");
  await shows(page, "#tournaments-empty", "No tournaments here yet");
  const players = [`champion,name=${MARKUP}`, "material", "random"];
  const play = (games) =>
    site.run("tournament", ...players, "--depth", "2", "--games", games, "--pdn", "class.pdn", "--json");
  play("2");
  await shows(page, "#tournament-count", "6 games");
  const table = JSON.parse(play("4")).players;
  await shows(page, "#tournament-count", "12 games");
  assert.deepEqual(
    await page.locator("#cross-table tbody th").allTextContents(),
    table.map(({ name }) => name),
  );
  const [, served] = await site.ask("tournament?name=class.pdn");
  for (const { name, points, wins, elo, elo_low } of table) {
    const own = served.players.find((player) => player.name === name);
    assert.deepEqual([own.points, own.wins, own.elo, own.elo_low], [points, wins, elo, elo_low]);
  }
  await page.locator("#cross-table tbody tr").first().getByRole("button", { name: "against random" }).click();
  await until(async () => (await page.locator("#tournament-games a").count()) === 4);
  await page.locator("#cross-table .chips a").first().click();
  await shows(page, "#review-title", MARKUP);
});
