// What a tab remembers of the Review section, so that a reload or the Back button returns to the same move.

/**
 * @typedef {object} Place
 * @property {string} link The query that the games came from, which is empty for the user's own file.
 * @property {number} number The game's number in its file.
 * @property {string} [rules]
 * @property {number} ply
 * @property {string[] | null} line The moves from the start of the game, if they leave it for a side line.
 * @property {Record<number, string[][]>} added The user's side lines, by the number of their game.
 * @property {import("./types.js").Side} near
 */

const PREFIX = "crownhead.review.";

/** @type {Map<string, string>} This serves a browser that refuses storage, until a reload. */
const cache = new Map();

/** @param {string} key */
function read(key) {
  try {
    return cache.get(key) ?? sessionStorage.getItem(PREFIX + key);
  } catch {
    return null;
  }
}

/**
 * @param {string} key
 * @param {string} value
 */
function write(key, value) {
  cache.set(key, value);
  try {
    // If the new value does not fit, the old one must not stand in for it.
    sessionStorage.removeItem(PREFIX + key);
    sessionStorage.setItem(PREFIX + key, value);
  } catch {
    // The cache has it.
  }
}

/** @param {Uint8Array} bytes */
export function rememberFile(bytes) {
  write("file", btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")));
}

export function recallFile() {
  const stored = read("file");
  return stored ? Uint8Array.from(atob(stored), (letter) => letter.charCodeAt(0)) : null;
}

/** @param {Place} place The file keeps its place while a linked game is looked at. */
export function rememberPlace(place) {
  write(place.link ? "link-place" : "file-place", JSON.stringify(place));
  write("last-link", place.link);
}

/**
 * @param {string} link
 * @returns {Place | null}
 */
export function recallPlace(link) {
  const place = JSON.parse(read(link ? "link-place" : "file-place") ?? "null");
  return place?.link === link ? place : null;
}

export const lastLink = () => read("last-link") ?? "";
