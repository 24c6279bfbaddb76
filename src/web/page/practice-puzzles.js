// Solving the puzzles that one's own games give.

import { post } from "./api.js";
import { NAMES, plural } from "./format.js";
import { folded, titleOf } from "./game-list.js";
import { judge } from "./judging.js";
import { arrowsFor } from "./practice-stage.js";
import { chosenRules } from "./rules.js";

/** @import { Stage } from "./practice-stage.js" */
/** @import { Puzzle, Side } from "./types.js" */
/** @typedef {{title: string, request: string}} Source A game, and the JSON that asks for its puzzles. */

const PLIES_SHOWN = 8;
const [HINT, ANSWER, NEXT] = ["Hint", "Show the answer", "Next puzzle"];
/** @type {Side[]} */
const SIDES = ["black", "white"];

/**
 * @param {Blob} file
 * @param {string} name Only the games and sides of a player who has this in their name are wanted.
 * @param {AbortSignal} signal
 * @returns {Promise<Source[]>}
 */
export async function readGames(file, name, signal) {
  return (await post("pdn", file, signal, { rules: chosenRules().name })).games.flatMap((listed) => {
    const sides = SIDES.filter((side) => folded(listed[side] ?? "").includes(folded(name.trim())));
    const request = JSON.stringify({ game: listed.game, side: sides.length === 1 ? sides[0] : undefined });
    return sides.length ? [{ title: `game ${listed.number} (${titleOf(listed)})`, request }] : [];
  });
}

/**
 * @param {Stage} stage
 * @param {Source[]} sources
 * @param {AbortSignal} signal
 */
export async function practisePuzzles(stage, sources, signal) {
  if (!sources.length) return stage.stop("No puzzles", "No game in the file has a player of that name.");
  let [asked, solved] = [0, 0];
  for (const [index, { title, request }] of sources.entries()) {
    stage.stop("Looking for mistakes…", `Game ${index + 1} of ${sources.length}.`);
    const { puzzles } = await judge("puzzles", new Blob([request], { type: "application/json" }), signal);
    for (const puzzle of puzzles) {
      asked += 1;
      if (await ask(stage, puzzle, `Puzzle ${asked}, from ${title}.`, signal)) solved += 1;
    }
  }
  if (asked) stage.stop("That was the last", `You solved ${solved} of ${plural(asked, "puzzle")} at the first try.`);
  else stage.stop("No puzzles", "There was no mistake where just one move was good.");
}

/**
 * Returns whether the first try was right, and needed no hint.
 * @param {Stage} stage
 * @param {Puzzle} puzzle
 * @param {string} origin
 * @param {AbortSignal} signal
 */
async function ask(stage, { rules, fen, side, goal, answer, line, played }, origin, signal) {
  const [view, task] = [await post("game", { game: { rules, fen } }, signal), `${NAMES[side]} to play and ${goal}`];
  const good = arrowsFor(view, answer, "good");
  stage.board.near = side;
  stage.tell(task, origin);
  for (let unaided = true; ; unaided = false) {
    stage.show(view, { open: true });
    const { move, button } = await stage.nextAction([HINT, ANSWER], signal);
    if (move?.move === answer || button === ANSWER) {
      const solution = `The line is ${line.moves.slice(0, PLIES_SHOWN).join(" ")}.`;
      stage.tell(
        move ? `Right: ${answer}` : `The answer is ${answer}`,
        played ? `${solution} The game went ${played}.` : solution,
      );
      stage.show(view, { open: false, arrows: [...arrowsFor(view, played, "bad"), ...good] });
      await stage.nextAction([NEXT], signal);
      return unaided && move !== undefined;
    }
    const piece = view.rules.labels[good[0].route[0] - 1];
    const fault = move?.move === played ? "was the mistake in the game" : `does not ${goal}`;
    stage.tell(task, move ? `${move.move} ${fault}. Try again.` : `Move the piece on ${piece}.`);
  }
}
