// The cards beside the Review board: the judgement of the position, the game, and the best lines.

import { Chart, evaluationGraph } from "../shared/chart.js";
import { byId, element, refill, setText } from "../shared/dom.js";
import {
  NAMES,
  ballotText,
  forBlack,
  moveNumber,
  plural,
  scoreText,
  sentence,
  share,
  verdictText,
} from "../shared/format.js";
import { detailsOf, titleOf } from "./game-list.js";
import { showMoves } from "../shared/board/move-list.js";

/** @import { ReviewedGame } from "./reviewed-game.js" */
/** @import { Line, ListedGame, Note, Side } from "../shared/server/types.js" */

const PLIES_SHOWN = 8;
const ARTICLES = { inaccuracy: "an", mistake: "a", blunder: "a" };
const HELP = "Step with the arrow keys, or try a move. Scores are in men, and a plus favours";

/** @type {(id: string) => HTMLElement} */
export const part = (id) => byId(`review-${id}`, HTMLElement);

const graph = new Chart(part("graph"));

/** @param {string} heading Shown in place of a game. */
export function clearPanel(heading) {
  setText(part("status"), heading);
  part("status").className = "";
  for (const id of [
    "detail",
    "verdict",
    "title",
    "details",
    "summary",
    "warnings",
    "moves",
    "lines",
    "book",
    "comments",
    "variations",
  ]) {
    part(id).replaceChildren();
  }
  for (const id of ["return", "delete", "side-line", "graph", "keep"]) part(id).hidden = true;
  offerBetterLine(false, false);
}

/** @param {ReviewedGame} game */
export function showGame({ listed, view, notes, progress, gameNodes, ply, sideLine }) {
  setText(part("title"), titleOf(listed));
  const ballot = listed.ballot && ballotText(listed.ballot);
  const details = [detailsOf(listed), listed.result !== "*" && listed.termination, ballot];
  setText(part("details"), details.filter(Boolean).join(", "));
  part("keep").hidden = false;
  const puzzles = new URLSearchParams({ game: JSON.stringify(listed.game) });
  byId("review-puzzles", HTMLAnchorElement).href = `#practice?${puzzles}`;
  if (!view) return;
  const [plies, at] = [view.moves.length, Math.min(ply, sideLine?.from ?? ply)];
  const summary = notes.length < plies ? `Analysing: ${Math.floor(100 * progress)}%` : tally(notes);
  setText(part("summary"), plies ? summary : view.positions[0].fen);
  const warnings = [...new Set([...listed.warnings, ...view.warnings])];
  refill(
    part("warnings"),
    warnings.map((warning) => element("li", {}, sentence(warning))),
  );
  showMoves(part("moves"), view, at, notes, 0, gameNodes);
  graph.host.hidden = plies === 0 || sideLine !== null;
  const judged = notes.map((note) => ({ share: share(forBlack(note, note.side)), mark: note.mark }));
  graph.paint(evaluationGraph(judged, Math.max(plies, 1), at, ownScores(listed)));
}

/** @param {ListedGame} listed For each side, how it judged the moves that it made, if the file says. */
function ownScores({ thoughts }) {
  return /** @type {const} */ (["black", "white"]).map((side) => ({
    side,
    label: `${NAMES[side]}'s own scores`,
    points: thoughts.flatMap(({ ply, score, side: mover }) =>
      mover === side && score !== undefined ? [{ ply, share: share(side === "black" ? score : -score) }] : [],
    ),
  }));
}

/** @param {Note[]} notes */
function tally(notes) {
  /** @type {(mark: string, many?: string) => string} */
  const marked = (mark, many) => plural(notes.filter((note) => note.mark === mark).length, mark, many);
  return `${marked("blunder")}, ${marked("mistake")}, ${marked("inaccuracy", "inaccuracies")}.`;
}

/** @param {ReviewedGame} game */
export function showJudgement({ shown: view, note, nodes, ply, sideLine, isOffTheGame }) {
  if (!view) return;
  const { first } = view.rules;
  const [position, last, mark] = [view.positions[ply], view.moves[ply - 1], note?.mark];
  const number = `${moveNumber(ply, view)}${position.turn === first ? "…" : "."}`;
  const verdict = mark ? `${note?.symbol} is ${ARTICLES[mark]} ${mark}` : isOffTheGame ? ", a side line" : "";
  setText(part("status"), last ? `${number} ${last.move}${verdict}` : `${NAMES[position.turn]} to move`);
  part("status").className = mark ?? "";
  if (note && mark) {
    const [left, best] = [note, note.best_line].map((scored) => scoreText(scored, note.side, first));
    const change = note.change ? `A ${note.change.from} became a ${note.change.to}. ` : "";
    setText(part("detail"), `${change}It leaves ${left}. Better is ${startOf(note.best_line)}, with ${best}.`);
  } else {
    const end = ply === view.moves.length && view.termination;
    setText(part("detail"), sentence(end || `${HELP} ${NAMES[first]}`));
  }
  setText(part("verdict"), verdictText(position));
  offerBetterLine(Boolean(mark), sideLine !== null);
  part("return").hidden = part("side-line").hidden = !sideLine;
  if (sideLine) showMoves(part("side-line"), view, ply, [], sideLine.from, nodes);
}

/**
 * The button keeps its room while there is no better line, so that the cards below it stay still.
 * @param {boolean} available
 * @param {boolean} inSideLine
 */
function offerBetterLine(available, inSideLine) {
  part("better").hidden = inSideLine && !available;
  part("better").classList.toggle("primary", available);
  part("better").setAttribute("aria-disabled", `${!available}`);
}

/**
 * @param {Line[]} lines
 * @param {Line[]} book
 * @param {Side} turn
 * @param {Side} first
 */
export function showLines(lines, book, turn, first) {
  const items = lines.map((line, index) => {
    const score = element("b", {}, scoreText(line, turn, first));
    return element("li", {}, element("button", { "data-key": index }, score, ` ${startOf(line)}`));
  });
  refill(part("lines"), items);
  const moves = book.map((line) =>
    element(
      "button",
      { "data-key": line.moves[0] },
      `${line.moves[0]} `,
      element("b", {}, scoreText(line, turn, first)),
    ),
  );
  refill(part("book"), moves.length ? [element("span", { class: "quiet" }, "Book"), ...moves] : []);
}

/** @type {(line: Line) => string} */
const startOf = ({ moves }) => moves.slice(0, PLIES_SHOWN).join(" ");
