// The words beside the Play board: whose move it is, what happened, and how the game ended.

import { NAMES, other, sentence } from "./format.js";
import { captureRule } from "./move-input.js";
import { nameOf } from "./opponent.js";

/** @import { Saved } from "./saved.js" */
/** @import { GameView } from "./types.js" */

/** The forty-move rule is mentioned after this many plies without progress. */
const DRAW_WARNING_PLIES = 50;

/** @type {(game: Saved, view: GameView) => boolean} */
export const hasWon = (game, view) => view.result === (game.side === "black" ? "1-0" : "0-1");

/**
 * @param {Saved} game
 * @param {GameView} view
 * @returns {[string, string]} A heading, and the detail under it.
 */
export function statusOf(game, view) {
  const [position, last] = [view.positions[view.moves.length], view.moves.at(-1)];
  const opponentSide = NAMES[other(game.side)];
  if (view.result !== "*") {
    const how = game.end?.endsWith("resigns") ? "You resigned." : sentence(view.termination ?? "");
    if (hasWon(game, view)) return ["You win", `${how} ${lessonRemark(game)}`.trim()];
    return [view.result === "1/2-1/2" ? "A draw" : `${opponentSide} wins`, how];
  }
  if (position.turn !== game.side) return [`${nameOf(game.opponent)} is thinking`, ""];
  const taking = last?.captured.length ? `, taking ${last.captured.join(", ")}` : "";
  const news = last
    ? `${opponentSide} played ${last.move}${taking}.`
    : "Drag a piece, or click it and then its square.";
  const countdown =
    view.quiet_plies >= DRAW_WARNING_PLIES
      ? `It is drawn after ${Math.ceil(40 - view.quiet_plies / 2)} more moves without progress.`
      : "";
  return ["Your move", `${news} ${captureRule(position) || countdown}`];
}

/** @param {Saved} game */
function lessonRemark({ lesson, lessonError }) {
  return lesson === null && !lessonError ? "It finds no one move to blame, so it has no trap to learn." : "";
}

/**
 * The squares that a message names. Its only other number is a count of "more moves".
 * @param {string} message
 */
export function squaresIn(message) {
  return (message.match(/\d+(?!\d| more)/g) ?? []).map(Number);
}
