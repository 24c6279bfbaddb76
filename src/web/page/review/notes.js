// The comments on the position that Review shows, and the variations that leave from it.

import { element, refill } from "../shared/dom.js";
import { NAMES, scoreText } from "../shared/format.js";
import { marksText } from "../shared/board/move-list.js";
import { part } from "./panel.js";

/** @import { ReviewedGame } from "./reviewed-game.js" */
/** @import { Side, Thought } from "../shared/server/types.js" */

const PLIES_SHOWN = 3;

/**
 * @param {Thought} thought
 * @param {Side} first
 */
function thoughtText({ side, score, plies_to_end = null, depth, seconds }, first) {
  if (score === undefined) return `${NAMES[side]} took ${seconds} s.`;
  const source = depth === null ? "from its book" : `at depth ${depth}, in ${seconds} s`;
  return `${NAMES[side]}'s own score: ${scoreText({ score, plies_to_end }, side, first)} ${source}.`;
}

/** @param {ReviewedGame} game A variation's key is the plies to take back, and then its first move. */
export function showNotes(game) {
  const { nodes, ply, moves, listed, isOffTheGame, sideLine } = game;
  const comments = (nodes[ply]?.comments ?? []).map((text) => element("p", {}, text));
  const thought = listed.thoughts.find((thought) => thought.ply === ply);
  if (thought && game.view && !isOffTheGame) {
    comments.unshift(element("p", { class: `own of-${thought.side}` }, thoughtText(thought, game.view.rules.first)));
  }
  refill(part("comments"), comments);
  /** @type {(undone: number, label: string, shown?: (string | undefined)[]) => HTMLElement[]} */
  const buttons = (undone, label, shown = []) =>
    [...(nodes[ply - undone]?.children ?? [])]
      .filter(([move]) => !shown.includes(move))
      .map(([move, node]) => {
        const line = [move + marksText(node.marks), ...node.continuation()].slice(0, PLIES_SHOWN).join(" ");
        return element("button", { "data-key": `${undone} ${move}` }, `${label} ${line}`);
      });
  // "Back to the game" already leads to the game's own move.
  const ownMove = sideLine?.from === ply - 1 ? listed.game.moves[ply - 1] : undefined;
  const then = ply === moves.length ? buttons(0, "Then") : [];
  refill(part("variations"), [...buttons(1, "Instead", [moves[ply - 1], ownMove]), ...then]);
  part("delete").hidden = !isOffTheGame || nodes[ply]?.isFromFile !== false;
}
