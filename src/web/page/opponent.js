// The choice of opponent: a shipped network, or a saved generation of a run.

import { LatestTask, get } from "./api.js";
import { byId, element, refill, setText } from "./dom.js";
import { GenerationSlider } from "./slider.js";

/** @import { NetworkId } from "./types.js" */

const POLL_MS = 3000;

/** @param {NetworkId} who */
export function nameOf({ player, run, generation }) {
  return run === undefined ? (player ?? "champion") : generation === undefined ? run : `${run}@${generation}`;
}

/** @type {(player: {opponent: NetworkId, level: number}) => string} The name in a game's PDN. */
export const labelOf = ({ opponent, level }) => `${nameOf(opponent)}, level ${level}`;

/** @type {(who: NetworkId) => boolean} A run plays only once the picker has found its generation. */
export const isResolved = ({ run, generation }) => run === undefined || generation !== undefined;

export class OpponentPicker {
  #select = byId("opponent", HTMLSelectElement);
  #note = byId("opponent-note", HTMLElement);
  #error = byId("opponent-error", HTMLElement);
  #slider = new GenerationSlider("opponent-generation", (generation) => {
    setText(this.#note, "");
    this.#choose({ ...this.#who, generation });
  });
  /** @type {NetworkId} */
  #who = {};
  /** @type {string | undefined} The run whose generations the slider has. */
  #sliderRun;
  #polling = new LatestTask(({ message }) => {
    setText(this.#error, `${message}.`);
    this.#showSlider(undefined);
  });

  /**
   * @param {string[]} players
   * @param {(who: NetworkId) => void} onChange
   */
  constructor(players, onChange) {
    this.players = players;
    this.onChange = onChange;
    this.#select.addEventListener("change", () => {
      const who = JSON.parse(this.#select.value);
      this.follow(who);
      onChange(who);
    });
  }

  /**
   * Shows `who`, and keeps the choices up to date. A generation that is not saved gives way to one that is.
   * @param {NetworkId} who
   */
  follow(who) {
    this.#who = who;
    [this.#note, this.#error].forEach((message) => setText(message, ""));
    if (who.run !== this.#sliderRun) this.#showSlider(undefined);
    this.#polling.repeat(POLL_MS, async (signal) => {
      this.#list((await get("runs", {}, signal)).runs);
      const { run } = this.#who;
      if (run === undefined) return;
      const { saved } = await get("run", { name: run }, signal);
      const wanted = this.#who.generation;
      this.#slider.show(saved, wanted);
      this.#showSlider(run);
      setText(this.#error, "");
      const { generation } = this.#slider;
      if (generation === wanted) return;
      if (wanted !== undefined) setText(this.#note, `Generation ${wanted} is not saved, so ${generation} plays.`);
      this.#choose({ run, generation });
    });
  }

  /** @param {string | undefined} run */
  #showSlider(run) {
    this.#sliderRun = run;
    this.#select.parentElement?.classList.toggle("has-run", run !== undefined);
  }

  stop() {
    this.#polling.stop();
  }

  /** @param {NetworkId} who */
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
    const listed = run === undefined || runs.includes(run) ? runs : [...runs, run];
    const groups = [group("Shipped", "player", this.players), group("Runs", "run", listed.toSorted())];
    refill(this.#select, groups.slice(0, listed.length ? 2 : 1));
    const value = JSON.stringify(run === undefined ? { player } : { run });
    if (this.#select.value !== value) this.#select.value = value;
  }
}
