// The choice of opponent: a shipped network, or a saved generation of a run.

import { Latest, get } from "./api.js";
import { byId, element, refill } from "./dom.js";
import { GenerationSlider } from "./slider.js";

/** @import { Refusal } from "./api.js" */
/** @import { Who } from "./types.js" */

const POLL_MS = 3000;

/** @param {Who} who */
export function nameOf({ player, run, generation }) {
  return run === undefined ? (player ?? "champion") : `${run}@${generation}`;
}

export class OpponentPicker {
  #select = byId("opponent", HTMLSelectElement);
  #slider = new GenerationSlider("opponent-generation", (generation) => this.#choose({ ...this.#who, generation }));
  /** @type {Who} */
  #who = {};
  #polling;

  /**
   * @param {string[]} players
   * @param {(who: Who) => void} onChange
   * @param {(refusal: Refusal) => void} onRefusal
   */
  constructor(players, onChange, onRefusal) {
    this.players = players;
    this.onChange = onChange;
    this.#polling = new Latest(onRefusal);
    this.#select.addEventListener("change", () => {
      const who = JSON.parse(this.#select.value);
      this.follow(who);
      if (who.player) onChange(who);
    });
  }

  /**
   * Shows `who`, and keeps the choices up to date. A run's missing generation gives way to a saved one.
   * @param {Who} who
   */
  follow(who) {
    this.#who = who;
    this.#polling.repeat(POLL_MS, async (signal) => {
      const [{ runs }, { run }] = [await get("runs", {}, signal), this.#who];
      this.#list(runs);
      if (run === undefined || !runs.includes(run)) return;
      this.#slider.show((await get("run", { name: run }, signal)).saved, this.#who.generation);
      if (this.#slider.generation !== this.#who.generation) this.#choose({ run, generation: this.#slider.generation });
    });
  }

  stop() {
    this.#polling.stop();
  }

  /** @param {Who} who */
  #choose(who) {
    this.#who = who;
    this.onChange(who);
  }

  /** @param {string[]} runs */
  #list(runs) {
    const { player = "champion", run } = this.#who;
    /** @type {(label: string, key: string, names: string[]) => HTMLElement} */
    const group = (label, key, names) =>
      element(
        "optgroup",
        { label },
        ...names.map((name) => element("option", { value: JSON.stringify({ [key]: name }) }, name)),
      );
    const groups = [group("Shipped", "player", this.players), group("Runs", "run", runs.toSorted())];
    refill(this.#select, groups.slice(0, runs.length ? 2 : 1));
    const value = JSON.stringify(run === undefined ? { player } : { run });
    if (this.#select.value !== value) this.#select.value = value;
    this.#select.parentElement?.classList.toggle("has-run", run !== undefined && runs.includes(run));
  }
}
