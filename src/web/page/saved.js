// What the browser keeps: the game in progress and how it is shown.

/** @import { Lesson, Side, Who } from "./types.js" */

/**
 * @typedef {object} Saved
 * @property {string} [fen]
 * @property {string[]} moves
 * @property {string} [end]
 * @property {Side} side
 * @property {Who} opponent
 * @property {number} level
 * @property {number} seed
 * @property {Lesson | null} [lesson] Absent until the opponent has studied its loss.
 * @property {boolean} flipped
 * @property {boolean} numbers
 * @property {boolean} bar
 */

const KEY = "crownhead.game.1";

export const freshSeed = () => Math.floor(Math.random() * 1e9);

/**
 * This tab's game, or in a new tab the one that was played last.
 * @returns {Saved}
 */
export function load() {
  /** @type {Saved} */
  const usual = {
    moves: [],
    side: "black",
    opponent: {},
    level: 4,
    seed: freshSeed(),
    flipped: false,
    numbers: false,
    bar: true,
  };
  try {
    const saved = { ...usual, ...JSON.parse(sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY) ?? "{}") };
    return Array.isArray(saved.moves) && saved.opponent instanceof Object ? saved : usual;
  } catch {
    return usual;
  }
}

/** @param {Saved} saved */
export function save(saved) {
  try {
    for (const storage of [sessionStorage, localStorage]) storage.setItem(KEY, JSON.stringify(saved));
  } catch {
    // A browser that refuses storage still plays; it only forgets on a reload.
  }
}
