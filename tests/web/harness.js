// A server in an empty folder, and a browser page that fails its test on any console error.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { after } from "node:test";
import { chromium } from "playwright-core";

const ROOT = resolve(import.meta.dirname, "../..");
const PROGRAM = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "debug/crownhead");
const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));

/** A run of a few milliseconds a generation. */
export const TINY = "--set hidden=24 --set games=64 --set games_growth=0 --set batch=64 --set rating_depth=1".split(
  " ",
);

/** A name that would show itself if it ever became markup. */
export const MARKUP = "<img src=x onerror=alert(1)>";

let launching;
after(async () => (await launching)?.close());

export class Site {
  #children = [];

  static async start(t) {
    const site = new Site();
    site.root = mkdtempSync(join(tmpdir(), "crownhead-"));
    site.folder = join(site.root, "served");
    site.options = { cwd: site.folder, env: { ...process.env, CROWNHEAD_HOME: join(site.root, "home") } };
    site.t = t;
    mkdirSync(site.folder);
    t.after(() => site.#close());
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
    const child = spawn(PROGRAM, words, { ...this.options, stdio: ["ignore", "pipe", "ignore"] });
    this.#children.push(child);
    return child;
  }

  async kill(child) {
    if (child.kill("SIGKILL")) await once(child, "exit");
  }

  /** Starts the server, on the port that it had before if it had one. */
  async serve() {
    this.server = this.spawn("serve", "--port", this.url ? new URL(this.url).port : "0");
    this.url = String((await once(this.server.stdout, "data"))[0]).trim();
  }

  /** The status and the parsed answer. A body makes it a POST. */
  async ask(route, body) {
    const headers = { "Content-Type": "application/json" };
    const sent = body instanceof Uint8Array ? { body } : { body: JSON.stringify(body), headers };
    const response = await fetch(`${this.url}api/${route}`, body === undefined ? {} : { method: "POST", ...sent });
    return [response.status, await response.json()];
  }

  /** Chromium logs every request that fails. `expected` matches those that a test brings about. */
  async open(hash, { expected, ...options } = {}) {
    launching ??= chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath.find(existsSync) });
    this.context = await (await launching).newContext({ reducedMotion: "reduce", ...options });
    this.context.setDefaultTimeout(60_000);
    const page = await this.context.newPage();
    this.errors = [];
    page.on("pageerror", (error) => this.errors.push(error.stack));
    page.on("dialog", (dialog) => (dialog.type() === "confirm" ? dialog.accept() : this.errors.push("a script ran")));
    page.on("request", (request) => request.url().includes(this.url) || this.errors.push(request.url()));
    page.on("console", (message) => {
      if (message.type() === "error" && !expected?.test(message.text())) this.errors.push(message.text());
    });
    await page.goto(this.url + hash);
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

export async function download(page, name) {
  const [file] = await Promise.all([page.waitForEvent("download"), page.getByText(name, { exact: true }).click()]);
  return file.path();
}

export async function until(condition) {
  for (const deadline = Date.now() + 60_000; !(await condition());) {
    assert.ok(Date.now() < deadline, "it never happened");
    await new Promise((resolve) => setTimeout(resolve, 25));
  }
}
