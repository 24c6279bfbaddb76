// What the browser keeps: the game in progress and how it is shown.
//
// Each tab has its own copy, and all tabs share the game that was saved last. A game is known by its seed, so a tab
// can tell when another has played on in the same game.

/** @import { Lesson, NetworkId, Side } from "./types.js" */

/** @typedef {{ply: number, opponent: NetworkId, level: number}} Stint An opponent that took over at `ply`. */

/**
 * @typedef {object} Saved
 * @property {string} rules
 * @property {string} [fen]
 * @property {string[]} moves
 * @property {string} [end]
 * @property {Side} side The person's side in this game.
 * @property {Side} nextSide
 * @property {NetworkId} opponent Who is chosen to make the next move.
 * @property {number} level
 * @property {Stint[]} playedBy Who has made the moves so far.
 * @property {number} seed
 * @property {Lesson | null} [lesson] Absent until the opponent has studied its loss.
 * @property {string} [lessonError] Why the trap was not saved.
 * @property {boolean} flipped
 * @property {boolean} numbers
 * @property {boolean} bar
 * @property {number} savedAt
 */

const USUAL_KEY = "crownhead.game.1";

let key = USUAL_KEY;

export const freshSeed = () => Math.floor(Math.random() * 1e9);

/**
 * Fills in the keys that are missing, as they are from a game that release 0.1.0 saved.
 * @param {Partial<Saved>} given
 * @returns {Saved}
 */
function withDefaults(given) {
  const { moves = [], side = "black", opponent = {}, level = 4 } = given;
  const playedBy = moves.length ? [{ ply: 0, opponent, level }] : [];
  const display = { flipped: false, numbers: false, bar: true };
  return {
    rules: "english",
    moves,
    side,
    nextSide: side,
    opponent,
    level,
    playedBy,
    seed: freshSeed(),
    savedAt: 0,
    ...display,
    ...given,
  };
}

/** @param {"sessionStorage" | "localStorage"} storage */
function read(storage) {
  try {
    const saved = withDefaults(JSON.parse(window[storage].getItem(key) ?? ""));
    return [saved.moves, saved.playedBy].every(Array.isArray) && saved.opponent instanceof Object ? saved : null;
  } catch {
    return null;
  }
}

/** This tab's game, or in a new tab the one that was played last. */
export function load() {
  return read("sessionStorage") ?? read("localStorage") ?? withDefaults({});
}

/**
 * The same for a page that is about one network. It keeps a game of its own, apart from other pages at its origin.
 * @param {NetworkId} opponent
 */
export function loadAgainst(opponent) {
  key = `${USUAL_KEY}:${opponent.file ?? opponent.run}`;
  const game = load();
  return game.savedAt ? game : { ...game, opponent };
}

/**
 * What another tab has made of `game`, if it has played on. An untouched game gives way to any other.
 * @param {Saved} game
 */
export function newerCopy(game) {
  const shared = read("localStorage");
  const isUntouched = !game.savedAt && !game.moves.length;
  if (!shared || shared.savedAt <= game.savedAt || (shared.seed !== game.seed && !isUntouched)) return null;
  write(shared, ["sessionStorage"]);
  return shared;
}

/** @param {Saved} game */
export function save(game) {
  game.savedAt = Math.max(Date.now(), game.savedAt + 1);
  write(game, ["sessionStorage", "localStorage"]);
}

/**
 * @param {Saved} game
 * @param {("sessionStorage" | "localStorage")[]} storages
 */
function write(game, storages) {
  try {
    for (const storage of storages) window[storage].setItem(key, JSON.stringify(game));
  } catch {
    // A browser that refuses storage still plays; it only forgets on a reload.
  }
}
