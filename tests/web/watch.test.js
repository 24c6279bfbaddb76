import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { MARKUP, TINY, click, download, inBrowsers, inBrowsersWithoutDatabase, shows, until } from "./harness.js";

inBrowsers("a run is followed live, overlaid, downloaded and played, and is not disturbed", async (site) => {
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
  await shows(page, "#watch-figures", /\[[+-]\d+, [+-]\d+\]/);
  await page.locator("#sample-board .last").first().waitFor();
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

inBrowsers("a run's speed, rating and trend read as in `status`", async (site) => {
  site.run("train", ...TINY, "--seed", "1", "--generations", "120", "--out", "run");
  const status = site.run("status", "run");
  const [[, speed], [, elo, interval]] = [
    status.match(/, (.*) positions\/s/),
    status.match(/Elo (\S+) (\[.*\]) at gen/),
  ];
  const page = await site.open("#watch");
  await shows(page, "#watch-figures", `Speed${speed}positions`);
  await shows(page, "#watch-figures", `${elo} Elo${interval}`);
  const [, verdict, gain] = status.match(/Trend +(\w+): (Elo .* of training)/);
  await shows(page, "#watch-figures", `Trend${verdict}${gain}`);
});

inBrowsers("a missing run, a damaged generation and an absent server show no other's data", async (site) => {
  for (const name of ["a", "b"]) site.run("train", ...TINY, "--generations", "3", "--out", name);
  writeFileSync(join(site.folder, "a/checkpoints/00000001.ckpt"), "damaged");
  const page = await site.open("#watch?run=gone", { expected: /status of (404|500)/ });
  const staysAfterPolls = async (selector, text) => {
    await shows(page, selector, text);
    for (let polls = 0; polls < 2; polls++) await page.waitForResponse(/api\/runs/);
    assert.match(await page.innerText(selector), text);
  };
  await staysAfterPolls("#watch-warnings", /no run 'gone'/);
  assert.deepEqual([await page.inputValue("#watch-run"), await page.isVisible("#watch-figures")], ["gone", false]);

  await page.locator("#watch-run").selectOption("a");
  await shows(page, "#values-man figcaption", "in generation 3");
  await page.locator("#watch-generation").focus();
  for (const key of ["Home", "ArrowRight"]) await page.keyboard.press(key);
  await staysAfterPolls("#watch-values-error", /00000001\.ckpt/);
  assert.equal((await page.locator("#values-man li").allTextContents()).join(""), "");
  assert.ok(await page.locator("#export-crown").isHidden());

  await site.whilePaused(async () => {
    await page.locator("#watch-run").selectOption("b");
    await shows(page, "#watch-loading", "Loading b");
    assert.ok(await page.locator("#watch-figures").isHidden());
  });
  await shows(page, "#values-man figcaption", "in generation 3");

  await page.evaluate(() => (location.hash = "play?run=gone"));
  await shows(page, "#opponent-error", "no run 'gone'");
  await page.evaluate(() => (location.hash = "play?run=b&generation=9"));
  await shows(page, "#opponent-note", "Generation 9 is not saved, so 3 plays.");
});

inBrowsers("a run is training throughout a long first generation, and stopped once it is", async (site) => {
  const training = site.spawn("train", "--set", "games=16000", "--threads", "1", "--generations", "5", "--out", "slow");
  const page = await site.open("#watch", { expected: /status of 404/ });
  await shows(page, "#watch-state", "training");
  await shows(page, "#watch-figures", /Generation0of 5.*Time leftnot known yet/);
  training.kill("SIGINT");
  await shows(page, "#watch-state", "stopped");
  await shows(page, "#watch-figures", "Time leftstopped");
});

inBrowsers("Watch shows a training game with its players, and what has evolved", async (site) => {
  site.run("train", ..."--config es --set rounds=2 --set population=8 --seed 1 --generations 1 --out run".split(" "));
  const page = await site.open("#watch");
  await shows(page, "#sample-caption", "Generation 1 in training: mutant 1 as Black, against mutant 2.");
  const { genes } = JSON.parse(site.run("status", "run", "--json"));
  await shows(page, "#watch-genes", `mutation size ${Number(genes.mutation_size.toPrecision(3))}`);
  await shows(page, "#watch-genes", "depth 2");
});

inBrowsers("a run of another program's strategy is shown like any other", async (site) => {
  cpSync(join(import.meta.dirname, "../data/format-2/own-strategy"), join(site.folder, "own"), { recursive: true });
  const page = await site.open("#watch");
  await shows(page, "#watch-recipe", JSON.parse(site.run("status", "own", "--json")).strategy);
  await shows(page, "#values-man figcaption", "in generation 2");
  await shows(page, "#sample-caption", "Generation 2");
});

inBrowsersWithoutDatabase("a run of other rules is not laid over the chart", async (site) => {
  for (const rules of ["english", "russian"])
    site.run("train", ...TINY, "--rules", rules, "--generations", "1", "--out", rules);
  const page = await site.open("#watch?run=english");
  await shows(page, "#watch-recipe", "English checkers");
  await page.getByRole("checkbox", { name: "russian" }).check();
  await shows(page, "#watch-warnings", "russian is not drawn, because ratings in Russian draughts");
  assert.equal(await page.locator("#watch-chart .band").count(), 1);
});
