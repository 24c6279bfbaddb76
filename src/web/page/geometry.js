// Where the numbered squares are drawn.

/** @import { Side } from "./types.js" */

export const SQUARES = Array.from({ length: 32 }, (_, index) => index + 1);
export const EMPTY = ".".repeat(32);

/**
 * A square's column and row from the top left, with `near`'s side at the bottom.
 * @param {number} square
 * @param {Side} near
 */
export function place(square, near) {
  const y = Math.floor((square - 1) / 4);
  const x = 2 * ((square - 1) % 4) + ((y + 1) % 2);
  return near === "white" ? { x, y } : { x: 7 - x, y: 7 - y };
}

/**
 * @param {number} x
 * @param {number} y
 * @param {Side} near
 */
export function squareAt(x, y, near) {
  return SQUARES.find((square) => place(square, near).x === x && place(square, near).y === y);
}

/**
 * The square halfway between two others, if there is one.
 * @param {number} from
 * @param {number} to
 */
export function between(from, to) {
  const [a, b] = [place(from, "white"), place(to, "white")];
  return squareAt((a.x + b.x) / 2, (a.y + b.y) / 2, "white");
}

/**
 * `squares` with another letter on one square.
 * @param {string} squares
 * @param {number} square
 * @param {string} letter
 */
export function withLetter(squares, square, letter) {
  return squares.slice(0, square - 1) + letter + squares.slice(square);
}
