// Where the Review section's games come from: typed, pasted, dropped or chosen files.

import { Latest, post } from "./api.js";
import { byId, element, onPress, setText } from "./dom.js";
import { count, plural } from "./format.js";

/** @import { Listed } from "./types.js" */

const [section, error] = ["review-view", "review-error"].map((id) => byId(id, HTMLElement));
const text = byId("review-text", HTMLTextAreaElement);
const chooser = byId("review-file", HTMLInputElement);
const list = byId("review-games", HTMLSelectElement);

/** @param {Listed} listed */
export function titleOf({ black, white, event, game }) {
  if (black || white) return `${black || "?"} against ${white || "?"}`;
  return event || (game.moves.length ? "A game" : "A position");
}

export class Source {
  /** @type {Listed[]} */
  #games = [];
  #reading = new Latest(({ message }) => this.complain(`${message}.`));

  /**
   * @param {number} largest The most bytes that the server takes.
   * @param {(game: Listed) => void} onGame
   */
  constructor(largest, onGame) {
    this.largest = largest;
    this.onGame = onGame;
    onPress("review-open", () => this.#read(new Blob([text.value])));
    onPress("review-choose", () => chooser.click());
    list.addEventListener("change", () => onGame(this.#games[list.selectedIndex]));
    chooser.addEventListener("change", async () => {
      if (chooser.files?.[0]) await this.#read(chooser.files[0]);
      chooser.value = "";
    });
    addEventListener("paste", (event) => {
      const pasted = !section.hidden && event.target !== text && event.clipboardData;
      if (pasted) this.#read(pasted.files[0] ?? new Blob([pasted.getData("text")]));
    });
    this.#takeDrops();
  }

  /** @param {string} message */
  complain(message) {
    setText(error, message);
  }

  /** @param {Listed[]} games */
  offer(games) {
    this.#games = games;
    list.replaceChildren(...games.map((game) => element("option", {}, `${game.number}. ${titleOf(game)}`)));
    list.hidden = games.length < 2;
    const card = byId("review-source", HTMLDetailsElement);
    if (card.contains(document.activeElement)) card.querySelector("summary")?.focus();
    card.open = false;
    this.complain("");
    this.onGame(games[0]);
  }

  /** A file is taken in any section, where the browser would otherwise leave the page to show it. */
  #takeDrops() {
    addEventListener("dragover", (event) => {
      if (section.hidden && !event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.add("dropping");
    });
    addEventListener("dragleave", () => document.body.classList.remove("dropping"));
    addEventListener("drop", (event) => {
      event.preventDefault();
      document.body.classList.remove("dropping");
      if (section.hidden) location.hash = "review";
      this.#read(event.dataTransfer?.files[0] ?? new Blob([event.dataTransfer?.getData("text") ?? ""]));
    });
  }

  /** @param {Blob} file It goes as bytes, so that the server can tell its encoding. */
  async #read(file) {
    if (file.size > this.largest) {
      return this.complain(`That is ${count(file.size)} bytes, and the limit is ${count(this.largest)}.`);
    }
    await this.#reading.start(async (signal) => {
      const bytes = await file.arrayBuffer().catch(() => null);
      if (!bytes) return this.complain("That cannot be read. Is it a folder?");
      const { games, skipped, faults } = await post("pdn", new Blob([bytes]), signal);
      this.offer(games);
      if (skipped) this.complain([`Left out ${plural(skipped, "game")}:`, ...faults.slice(0, 3)].join("\n"));
    });
  }
}
