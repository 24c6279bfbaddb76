// The Review section: stepping through a game with the champion's judgement of each move.

import { Latest, get, post } from "./api.js";
import { Board } from "./board.js";
import { Canvas, evaluationGraph } from "./chart.js";
import { byId, element, onKeyed, onPress, refill, setText, sleep } from "./dom.js";
import {
  NAMES,
  SYMBOLS,
  forBlack,
  moveNumber,
  other,
  plural,
  scoreText,
  sentence,
  share,
  verdictText,
} from "./format.js";
import { showMoves } from "./move-list.js";
import { Mover } from "./mover.js";
import { Setup } from "./setup.js";
import { Source, titleOf } from "./source.js";

/** @import { Arrow } from "./board.js" */
/** @import { About, Line, Listed, Note, Sheet, View } from "./types.js" */

/** A position is analysed once it has been looked at for this long. */
const LINGER_MS = 200;
const LINES = 3;
const PLIES_SHOWN = 8;
const ARTICLES = { inaccuracy: "an", mistake: "a", blunder: "a" };

const [section, status, detail, moveList, lineList, better, back] = [
  "view",
  "status",
  "detail",
  "moves",
  "lines",
  "better",
  "return",
].map((id) => byId(`review-${id}`, HTMLElement));

/** @type {Listed} */
let listed = untitled({ moves: [] });
/** @type {View | null} */
let game = null;
/** @type {{from: number, view: View} | null} A line that leaves the game after `from` plies. */
let branch = null;
/** @type {Note[]} */
let notes = [];
/** @type {Line[]} The best lines of the position on the board. */
let lines = [];
let ply = 0;
/** @type {Source} */
let source;

const [loading, annotating, analysing] = [0, 1, 2].map(
  () => new Latest(({ message }) => source.complain(`${message}.`)),
);
const board = new Board(byId("review-board", HTMLElement), "Board", true);
const graph = new Canvas(byId("review-graph", HTMLElement));
const mover = new Mover(
  board,
  ({ move }, animation) => explore(ply, [move], animation),
  (text) => setText(detail, text),
);
const setup = new Setup(board, (fen) => {
  showSetup();
  byId("review-source", HTMLElement).querySelector("summary")?.focus();
  if (fen) source.offer([untitled({ fen, moves: [] })]);
  else show();
});

/** @type {Record<string, () => unknown>} */
const KEYS = { ArrowLeft: () => go(ply - 1), ArrowRight: forward, Home: () => go(0), End: () => go(Infinity) };

/** @param {About} about */
export function start(about) {
  source = new Source(about.limits.pdn_bytes, open);
  board.numbered = true;
  const buttons = { first: KEYS.Home, back: KEYS.ArrowLeft, next: KEYS.ArrowRight, last: KEYS.End };
  for (const [id, action] of Object.entries(buttons)) onPress(`review-${id}`, action);
  onPress("review-flip", () => {
    board.near = other(board.near);
    showBoard();
  });
  onPress("review-better", () => explore(ply - 1, notes[ply - 1].best_line.moves));
  onPress("review-return", () => branch && goInGame(branch.from + 1));
  onPress("review-setup", () => {
    const position = current()?.positions[ply];
    if (position) setup.open(position);
    showSetup();
  });
  onKeyed(moveList, (key) => goInGame(Number(key)));
  onKeyed(lineList, (key) => explore(ply, lines[Number(key)].moves));
  graph.host.addEventListener("click", ({ clientX }) => {
    const { left, width } = graph.host.getBoundingClientRect();
    goInGame(Math.round(((clientX - left) / width) * listed.game.moves.length));
  });
  addEventListener("keydown", (event) => {
    const isTyping = event.target instanceof Element && event.target.matches("textarea, select, input");
    const isTaken = event.defaultPrevented || event.altKey || event.metaKey || event.ctrlKey || isTyping;
    if (section.hidden || setup.isOpen || isTaken || !(event.key in KEYS)) return;
    event.preventDefault();
    KEYS[event.key]();
  });
}

/** @param {URLSearchParams} wishes A tournament's game by its number, or a game as the API takes it. */
export function enter(wishes) {
  const [name, number, given] = ["tournament", "number", "game"].map((key) => wishes.get(key));
  if (wishes.size) board.near = wishes.get("near") === "white" ? "white" : "black";
  if (name !== null) {
    loading.start(async (signal) =>
      source.offer([await get("tournament/game", { name, number: number ?? 1 }, signal)]),
    );
  } else if (given !== null) {
    loading.start(async (signal) => {
      const { pdn } = await post("game", new Blob([`{"game":${given}}`], { type: "application/json" }), signal);
      source.offer((await post("pdn", new Blob([pdn]), signal)).games);
    });
  } else if (game) {
    annotate();
    if (!setup.isOpen) show();
  } else {
    open(listed);
  }
}

export function leave() {
  [loading, annotating, analysing].forEach((work) => work.stop());
}

/**
 * @param {Sheet} sheet
 * @returns {Listed}
 */
function untitled(sheet) {
  return { number: 1, black: null, white: null, event: null, termination: null, result: "*", game: sheet };
}

const current = () => branch?.view ?? game;

/** @param {number} plies */
function sheetUpTo(plies) {
  return {
    fen: listed.game.fen,
    moves:
      current()
        ?.moves.slice(0, plies)
        .map(({ move }) => move) ?? [],
  };
}

/** @param {Listed} chosen */
function open(chosen) {
  loading.start(async (signal) => {
    const view = await post("game", { game: chosen.game }, signal);
    [listed, game, branch, notes, ply] = [chosen, view, null, [], 0];
    setup.close();
    showSetup();
    show();
    annotate();
  });
}

function annotate() {
  annotating.start(async (signal) => {
    while (notes.length < listed.game.moves.length) {
      const known = notes.length;
      notes.push(...(await post("notes", { game: listed.game, after: known }, signal)).notes);
      showGame();
      if (ply > known && ply <= notes.length && !setup.isOpen) show();
    }
  });
}

/** @param {number} target */
function go(target) {
  loading.stop();
  if (branch && target <= branch.from) branch = null;
  ply = Math.max(0, Math.min(target, current()?.moves.length ?? 0));
  show();
}

/** @param {number} target */
function goInGame(target) {
  branch = null;
  go(target);
}

/** Only a jump of several hops is animated, so that holding the key runs through the game. */
function forward() {
  const route = current()?.moves[ply]?.routes[0];
  if (!route) return;
  if (route.length < 3) return go(ply + 1);
  showBoard();
  mover.close();
  ply += 1;
  loading.start(async (signal) => {
    await board.animate(route);
    signal.throwIfAborted();
    show();
  });
}

/**
 * Follows `moves` from the position after `from` plies, and shows the first of them.
 * @param {number} from
 * @param {string[]} moves
 * @param {Promise<void>} [animation]
 */
function explore(from, moves, animation = undefined) {
  const sheet = sheetUpTo(from);
  sheet.moves.push(...moves);
  const departure = sheet.moves.findIndex((move, index) => move !== listed.game.moves[index]);
  loading.start(async (signal) => {
    const [view] = await Promise.all([post("game", { game: sheet }, signal), animation]);
    signal.throwIfAborted();
    [branch, ply] = [departure < 0 ? null : { from: departure, view }, from + 1];
    show();
  });
}

function showSetup() {
  board.listener = setup.isOpen ? setup : mover;
  byId("review-board", HTMLElement).classList.toggle("editing", setup.isOpen);
  for (const id of ["source", "game", "position", "steps"]) byId(`review-${id}`, HTMLElement).hidden = setup.isOpen;
}

function show() {
  const hadFocus = [better, back, moveList].some((part) => part.contains(document.activeElement));
  showBoard();
  showGame();
  showJudgement();
  analyse();
  const heir = [back, moveList.querySelector("[tabindex='0']")].find(
    (part) => part instanceof HTMLElement && !part.hidden,
  );
  if (hadFocus && heir instanceof HTMLElement) heir.focus({ preventScroll: true });
}

/** The note on the move that led to the position on the board, if that move is the game's own. */
const noteHere = () => (branch && ply > branch.from ? undefined : notes[ply - 1]);

function showBoard() {
  const [view, note] = [current(), noteHere()];
  if (!view) return;
  const best = note?.mark ? view.positions[ply - 1].legal.find(({ move }) => move === note.best_move) : undefined;
  /** @type {Arrow[]} */
  const arrows = best
    ? [
        { route: view.moves[ply - 1].routes[0], kind: "bad" },
        { route: best.routes[0], kind: "good" },
      ]
    : [];
  mover.show(view.positions[ply], { open: true, last: view.moves[ply - 1], arrows });
  byId("review-play", HTMLAnchorElement).href = `#play?${new URLSearchParams({ fen: view.positions[ply].fen })}`;
}

function showGame() {
  if (!game) return;
  const [plies, at] = [game.moves.length, Math.min(ply, branch?.from ?? ply)];
  /** @type {(mark: string) => number} */
  const marked = (mark) => notes.filter((note) => note.mark === mark).length;
  const tally = `${plural(marked("blunder"), "blunder")}, ${plural(marked("mistake"), "mistake")}, ${plural(marked("inaccuracy"), "inaccuracy", "inaccuracies")}.`;
  const result =
    listed.result === "*" ? "" : `${listed.result}${listed.termination ? `, ${listed.termination}` : ""}. `;
  const summary = notes.length < plies ? `Analysing: ${Math.round((100 * notes.length) / plies)}%` : tally;
  setText(byId("review-title", HTMLElement), titleOf(listed));
  setText(byId("review-summary", HTMLElement), plies ? result + summary : game.positions[0].fen);
  showMoves(moveList, game, at, notes);
  graph.host.hidden = plies === 0;
  const judged = notes.map((note) => ({ share: share(forBlack(note, note.side)), mark: note.mark }));
  graph.paint(evaluationGraph(judged, Math.max(plies, 1), at));
}

function showJudgement() {
  const [view, note] = [current(), noteHere()];
  if (!view) return;
  const [position, last] = [view.positions[ply], view.moves[ply - 1]];
  const mark = note?.mark;
  const number = `${moveNumber(ply, view.positions[0].turn)}${position.turn === "white" ? "." : "…"}`;
  const verdict = mark ? `${SYMBOLS[mark]} is ${ARTICLES[mark]} ${mark}` : branch ? ", a side line" : "";
  setText(status, last ? `${number} ${last.move}${verdict}` : `${NAMES[position.turn]} to move`);
  status.className = mark ?? "";
  if (note && mark) {
    const line = note.best_line.moves.slice(0, PLIES_SHOWN).join(" ");
    setText(
      detail,
      `It leaves ${scoreText(note, note.side)}. Better is ${line}, with ${scoreText(note.best_line, note.side)}.`,
    );
  } else if (ply === view.moves.length && view.termination) {
    setText(detail, sentence(view.termination));
  } else {
    setText(
      detail,
      "Step with the arrow keys, or try a move on the board. Scores are in men, and a plus favours Black.",
    );
  }
  setText(byId("review-verdict", HTMLElement), verdictText(position));
  better.hidden = !mark;
  back.hidden = !branch;
}

function analyse() {
  const turn = current()?.positions[ply].turn ?? "black";
  refill(lineList, []);
  analysing.start(async (signal) => {
    await sleep(LINGER_MS, signal);
    ({ lines } = await post("analysis", { game: sheetUpTo(ply), lines: LINES }, signal));
    const items = lines.map((line, index) => {
      const text = [element("b", {}, scoreText(line, turn)), ` ${line.moves.slice(0, PLIES_SHOWN).join(" ")}`];
      return element("li", {}, element("button", { "data-key": index }, ...text));
    });
    refill(lineList, items);
  });
}
