// A server in an empty folder, and a browser page that fails its test on any console error.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium, firefox } from "playwright-core";

export const ROOT = resolve(import.meta.dirname, "../..");
const PROGRAM = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "debug/crownhead");
const TIMEOUT = Number(process.env.TIMEOUT ?? 60_000);

const downloadsPath = mkdtempSync(join(tmpdir(), "crownhead-downloads-"));

const onPath = (...names) =>
  names.flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name))).find(existsSync);

/**
 * Playwright drives an ordinary Firefox through WebDriver BiDi. Its release 1.66 sends a command that Firefox 153 ESR
 * does not know, so package.json pins an earlier one.
 */
const LAUNCHERS = {
  chromium: () => chromium.launch({ downloadsPath, executablePath: process.env.CHROMIUM ?? onPath("chromium") }),
  firefox: () =>
    firefox.launch({
      downloadsPath,
      channel: "moz-firefox",
      executablePath: process.env.FIREFOX ?? onPath("firefox-esr", "firefox"),
      firefoxUserPrefs: { "ui.prefersReducedMotion": 1 },
    }),
};

/** A run of a few milliseconds a generation. */
export const TINY =
  "--set hidden=24 --set patterns=0 --set games=64 --set games_growth=0 --set batch=64 --set rating_depth=1".split(" ");

/** A name that would show itself if it ever became markup. */
export const MARKUP = "<img src=x onerror=alert(1)>";

const launched = {};
after(async () => {
  await Promise.all(Object.values(launched).map(async (browser) => (await browser).close()));
  rmSync(downloadsPath, { recursive: true, force: true });
});

/** Runs `body` with a fresh site in each browser, or in those that BROWSERS names. */
export function inBrowsers(name, body, options = {}) {
  for (const browser of process.env.BROWSERS?.split(",") ?? Object.keys(LAUNCHERS)) {
    test(`${name} (${browser})`, async (t) => body(await Site.start(t, browser, options)));
  }
}

/** The same with no endgame database, which the server would have to build for each further rule set. */
export const inBrowsersWithoutDatabase = (name, body) => inBrowsers(name, body, { endgame: "off" });

export class Site {
  #children = [];

  static async start(t, browser, { endgame = "3" } = {}) {
    const site = new Site();
    site.root = mkdtempSync(join(tmpdir(), "crownhead-"));
    site.folder = join(site.root, "served");
    site.options = { cwd: site.folder, env: { ...process.env, CROWNHEAD_HOME: join(site.root, "home") } };
    site.browser = browser;
    mkdirSync(site.folder);
    t.after(() => site.#close());
    site.endgame = endgame;
    if (endgame !== "off") site.run("endgame", "build", "--pieces", endgame);
    await site.serve();
    return site;
  }

  async #close() {
    await this.context?.close();
    await Promise.all(this.#children.map((child) => this.kill(child)));
    rmSync(this.root, { recursive: true });
    assert.deepEqual(this.errors ?? [], []);
  }

  run(...words) {
    return execFileSync(PROGRAM, words, { ...this.options, stdio: "pipe", encoding: "utf8" });
  }

  spawn(...words) {
    return this.#spawn(PROGRAM, words);
  }

  #spawn(program, words) {
    const child = spawn(program, words, { ...this.options, stdio: ["ignore", "pipe", "ignore"] });
    this.#children.push(child);
    return child;
  }

  async kill(child) {
    if (child.kill("SIGKILL")) await once(child, "exit");
  }

  /** Starts the server, on the port that it had before if it had one. */
  async serve({ descriptors = 1024, path = "." } = {}) {
    const words = ["serve", path, "--endgame", this.endgame, "--port", this.url ? new URL(this.url).port : "0"];
    this.server = this.#spawn("sh", ["-c", `ulimit -n ${descriptors} && exec "$@"`, "sh", PROGRAM, ...words]);
    this.url = String((await once(this.server.stdout, "data"))[0]).trim();
  }

  /** Holds the server's answers back while `steps` run. */
  async whilePaused(steps) {
    this.server.kill("SIGSTOP");
    await steps();
    this.server.kill("SIGCONT");
  }

  /** The status and the parsed answer. A body makes it a POST. */
  async ask(route, body) {
    const headers = { "Content-Type": "application/json" };
    const sent = body instanceof Uint8Array ? { body } : { body: JSON.stringify(body), headers };
    const response = await fetch(`${this.url}api/${route}`, body === undefined ? {} : { method: "POST", ...sent });
    return [response.status, await response.json()];
  }

  /** Chromium logs every request that fails. `expected` matches those that a test brings about. */
  async open(hash, { expected, url, ...options } = {}) {
    launched[this.browser] ??= LAUNCHERS[this.browser]();
    this.context = await (await launched[this.browser]).newContext({ reducedMotion: "reduce", ...options });
    this.context.setDefaultTimeout(TIMEOUT);
    [this.errors, this.expected] = [[], expected];
    return this.openTab(hash, url);
  }

  /** Opens a page from the disk. A request to the server, or anywhere else, fails the test. */
  openFile(name) {
    const url = pathToFileURL(join(this.folder, name)).href;
    return this.context ? this.openTab("", url) : this.open("", { url });
  }

  async openTab(hash, url = this.url) {
    const [page, expected] = [await this.context.newPage(), this.expected];
    page.on("pageerror", (error) => expected?.test(error.stack) || this.errors.push(error.stack));
    page.on("dialog", (dialog) => (dialog.type() === "confirm" ? dialog.accept() : this.errors.push("a script ran")));
    const isOwn = (asked) => asked.includes(url) || /^(data|blob):/.test(asked);
    page.on("request", (request) => isOwn(request.url()) || this.errors.push(request.url()));
    page.on("console", (message) => {
      const text = `${message.text()} ${message.location().url}`;
      if (message.type() === "error" && !expected?.test(text)) this.errors.push(text);
    });
    await page.goto(url + hash);
    await page.locator("main:not([inert])").waitFor();
    return page;
  }
}

export function shows(page, selector, text) {
  return page.locator(selector, { hasText: text }).first().waitFor();
}

export function square(page, board, number) {
  return page.locator(`#${board}-board [data-square="${number}"]`);
}

export async function click(page, board, ...numbers) {
  for (const number of numbers) await square(page, board, number).click();
}

export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

/** Follows a link, and waits for its section: a click returns before the page has heard that its address changed. */
export async function goTo(page, name) {
  await page.getByRole("link", { name, exact: true }).click();
  await page.waitForFunction(() => !document.querySelector(`${location.hash.split("?")[0] || "#play"}-view`)?.hidden);
}

export const pieces = (page, board) => page.locator(`#${board}-board .piece`).count();
export const playFrom = (fen) => `#play?${new URLSearchParams({ fen })}`;
export const playedMoves = (page) => page.locator("#play-moves .move").allTextContents();
export const reaches = (page, plies) => until(async () => (await playedMoves(page)).length >= plies);

/** Opens Play on a game in the first version of the stored format. */
export async function openSaved(site, saved, options = {}) {
  const page = await site.open("#tournaments", options);
  await page.evaluate((text) => localStorage.setItem("crownhead.game.1", text), JSON.stringify(saved));
  await page.goto("about:blank");
  await page.goto(site.url);
  return page;
}

export async function drag(page, board, ...numbers) {
  const [start, end] = await Promise.all(numbers.map((number) => square(page, board, number).boundingBox()));
  await page.mouse.move(start.x + start.width / 2, start.y + start.height / 2);
  await page.mouse.down();
  await page.mouse.move(end.x + end.width / 2, end.y + end.height / 2, { steps: 4 });
  await page.mouse.up();
}

export async function dropFile(page, bytes) {
  await page.evaluate((base64) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))], "games.pdn"));
    const drop = new Event("drop", { bubbles: true, cancelable: true });
    document.body.dispatchEvent(Object.assign(drop, { dataTransfer }));
  }, Buffer.from(bytes).toString("base64"));
}

/** It watches the folder, because Playwright misses Firefox's downloads of files that the page makes. */
export async function download(page, name) {
  const files = () => readdirSync(downloadsPath).map((file) => join(downloadsPath, file));
  files().forEach((file) => rmSync(file));
  await page.getByText(name, { exact: true }).click();
  const isWhole = (file) => !/\.(part|crdownload)$/.test(file) && statSync(file, { throwIfNoEntry: false })?.size;
  await until(() => files().length === 1 && files().every(isWhole));
  return files()[0];
}

export async function until(condition) {
  for (const deadline = Date.now() + TIMEOUT; !(await condition());) {
    assert.ok(Date.now() < deadline, "it never happened");
    await new Promise((resolve) => setTimeout(resolve, 25));
  }
}
