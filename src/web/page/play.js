// The Play section: one game against a network.

import { Latest, post } from "./api.js";
import { Board } from "./board.js";
import { byId, element, onPress, setText, sleep, styled } from "./dom.js";
import { NAMES, forBlack, other, scoreText, sentence, share, verdictText } from "./format.js";
import { showLesson } from "./lesson.js";
import { showMoves } from "./move-list.js";
import { Mover, captureRule } from "./mover.js";
import { OpponentPicker, nameOf } from "./opponent.js";
import { freshSeed, load, save } from "./saved.js";

/** @import { Refusal } from "./api.js" */
/** @import { Arrow } from "./board.js" */
/** @import { About, Answers, Sheet, Side } from "./types.js" */

/** An instant reply is hard to follow. */
const LEAST_THOUGHT_MS = 250;
const BAR_NODES = 60_000;
const HINT_NODES = 500_000;

const [status, detail, verdict, bar] = ["status", "detail", "verdict", "bar"].map((id) =>
  byId(`play-${id}`, HTMLElement),
);
const [level, numbersBox, barBox] = ["level", "show-numbers", "show-bar"].map((id) => byId(id, HTMLInputElement));
const sides = { black: byId("side-black", HTMLInputElement), white: byId("side-white", HTMLInputElement) };

const game = load();
/** @type {Answers["game"] | null} */
let view = null;
/** @type {Arrow[]} */
let arrows = [];
/** @type {OpponentPicker} */
let picker;
let learns = false;

const flow = new Latest(refused);
const advice = new Latest(refused);
const evaluation = new Latest(refused);
const board = new Board(byId("play-board", HTMLElement), "Board", true);
const mover = new Mover(
  board,
  (step, animation) => played(step.move, animation),
  (text) => setText(detail, text),
);

const canUndo = onPress("play-undo", undo);
const asking = [onPress("play-hint", hint), onPress("play-draw", offerDraw)];
const canResign = onPress("play-resign", () => finish(`${game.side}_resigns`));

/** @param {About} about */
export function start(about) {
  learns = about.learns;
  level.max = `${about.levels}`;
  picker = new OpponentPicker(about.players, (opponent) => change({ opponent }), refused);
  level.addEventListener("input", () => change({ level: level.valueAsNumber }));
  numbersBox.addEventListener("change", () => restyle({ numbers: numbersBox.checked }));
  barBox.addEventListener("change", () => restyle({ bar: barBox.checked }));
  sides.black.addEventListener("change", () => takeSide("black"));
  sides.white.addEventListener("change", () => takeSide("white"));
  onPress("play-flip", () => restyle({ flipped: !game.flipped }));
  onPress("play-new", () => mayAbandon() && begin(undefined));
  onPress("play-download", download);
  onPress(
    "play-review",
    () => (location.hash = `review?${new URLSearchParams({ game: JSON.stringify(sheet()), near: near() })}`),
  );
}

/** @param {URLSearchParams} wishes A position to start from, or an opponent. */
export function enter(wishes) {
  const [fen, run, generation] = ["fen", "run", "generation"].map((key) => wishes.get(key));
  if (wishes.size) history.replaceState(null, "", "#play");
  if (wishes.size && mayAbandon()) {
    if (run !== null) game.opponent = { run, generation: generation === null ? undefined : Number(generation) };
    if (fen) game.side = /^\s*w/i.test(fen) ? "white" : "black";
    begin(fen ?? undefined);
  } else {
    proceed();
  }
  picker.follow(game.opponent);
}

export function leave() {
  [flow, advice, evaluation, picker].forEach((work) => work.stop());
}

/** @returns {Sheet} */
function sheet() {
  const names = { [game.side]: "Human", [other(game.side)]: `${nameOf(game.opponent)}, level ${game.level}` };
  return { fen: game.fen, moves: game.moves, end: game.end, ...names };
}

const turn = () => ({ game: sheet(), opponent: game.opponent, level: game.level, seed: game.seed });
const near = () => (game.flipped ? other(game.side) : game.side);
const isOver = () => view !== null && view.result !== "*";
const hasWon = () => view?.result === (game.side === "black" ? "1-0" : "0-1");

/** How many plies came before the person's last move, or -1. */
function lastOwnPly() {
  const first = view?.positions[0].turn === game.side ? 0 : 1;
  return game.moves.findLastIndex((_, ply) => ply % 2 === first);
}

function mayAbandon() {
  return isOver() || game.end !== undefined || game.moves.length < 3 || confirm("Give up the game in progress?");
}

/** @param {string | undefined} fen */
function begin(fen) {
  Object.assign(game, { fen, moves: [], end: undefined, lesson: undefined, seed: freshSeed() });
  proceed();
}

/** @param {Side} side */
function takeSide(side) {
  const afresh = isOver() || lastOwnPly() < 0;
  Object.assign(game, { side, flipped: false });
  if (afresh) begin(isOver() ? undefined : game.fen);
  else proceed();
}

/**
 * A finished game keeps the names that it was played under.
 * @param {Partial<typeof game>} settings
 */
function change(settings) {
  Object.assign(game, settings);
  if (isOver()) restyle({});
  else proceed();
}

/** @param {Partial<typeof game>} settings */
function restyle(settings) {
  save(Object.assign(game, settings));
  showSettings();
  // Otherwise a move is on its way to the server, and is drawn when the answer comes.
  if (view?.moves.length === game.moves.length) showPosition();
  if (settings.bar) evaluate();
}

/**
 * @param {string} move
 * @param {Promise<void>} animation
 */
function played(move, animation) {
  game.moves.push(move);
  proceed(animation);
}

/** @param {string} end */
function finish(end) {
  game.end = end;
  proceed();
}

function undo() {
  if (game.end === undefined) game.moves.length = Math.max(lastOwnPly(), 0);
  Object.assign(game, { end: undefined, lesson: undefined });
  proceed();
}

/**
 * Saves and shows the game, and then does whatever is the opponent's to do.
 * @param {Promise<void>} [animation]
 */
function proceed(animation = undefined) {
  save(game);
  showSettings();
  mover.close();
  advice.stop();
  evaluation.stop();
  asking.forEach((allow) => allow(false));
  flow.start(async (signal) => {
    const [answer] = await Promise.all([post("game", { game: sheet() }, signal), animation]);
    signal.throwIfAborted();
    [view, arrows] = [answer, []];
    showPosition();
    showStatus();
    evaluate();
    if (!isOver() && view.positions.at(-1)?.turn !== game.side) {
      const [reply] = await Promise.all([post("move", turn(), signal), sleep(LEAST_THOUGHT_MS, signal)]);
      signal.throwIfAborted();
      played(reply.move, board.animate(reply.routes[0]));
    } else if (hasWon() && learns && game.lesson === undefined) {
      restyle(await post("lesson", turn(), signal));
      showStatus();
    }
  });
}

function showSettings() {
  level.value = `${game.level}`;
  setText(byId("level-number", HTMLElement), level.value);
  sides[game.side].checked = true;
  board.numbered = numbersBox.checked = game.numbers;
  barBox.checked = game.bar;
  bar.hidden = !game.bar;
}

function showPosition() {
  if (!view) return;
  const position = view.positions[view.moves.length];
  const open = !isOver() && position.turn === game.side;
  board.near = near();
  bar.classList.toggle("flipped", near() === "white");
  mover.show(position, { open, last: view.moves.at(-1), arrows });
  showMoves(byId("play-moves", HTMLElement), view, view.moves.length);
  showLesson(game.lesson, near(), view.positions[0].turn);
  asking.forEach((allow) => allow(open));
  canUndo(game.end !== undefined || lastOwnPly() >= 0);
  canResign(!isOver());
}

function showStatus() {
  if (!view) return;
  const [position, last] = [view.positions[view.moves.length], view.moves.at(-1)];
  setText(verdict, isOver() ? "" : verdictText(position));
  if (isOver()) {
    const how = game.end?.endsWith("resigns") ? "You resigned." : sentence(view.termination ?? "");
    const blameless =
      hasWon() && game.lesson === null ? " It finds no one move to blame, so it has no trap to learn." : "";
    setText(status, view.result === "1/2-1/2" ? "A draw" : hasWon() ? "You win" : `${NAMES[other(game.side)]} wins`);
    setText(detail, how + blameless);
  } else if (position.turn === game.side) {
    const taking = last?.captured.length ? `, taking ${last.captured.join(", ")}` : "";
    const news = last
      ? `${NAMES[other(game.side)]} played ${last.move}${taking}.`
      : "Drag a piece, or click it and then its square.";
    const left =
      view.quiet_plies >= 50
        ? `It is drawn after ${Math.ceil(40 - view.quiet_plies / 2)} more moves without progress.`
        : "";
    setText(status, "Your move");
    setText(detail, `${news} ${captureRule(position) || left}`);
  } else {
    setText(status, `${nameOf(game.opponent)} is thinking`);
    setText(detail, "");
  }
}

function evaluate() {
  if (!view || !game.bar) return;
  if (isOver()) return fillBar({ "1-0": 1, "0-1": 0 }[view.result] ?? 0.5, view.result);
  const { turn: side } = view.positions[view.moves.length];
  // The reply is on its way, and gets the core.
  if (side !== game.side) return;
  evaluation.start(async (signal) => {
    const [best] = (await post("analysis", { game: sheet(), nodes: BAR_NODES }, signal)).lines;
    fillBar(
      share(forBlack(best, side)),
      `${scoreText(best, side)}${best.plies_to_end === null ? " men for Black" : ""}`,
    );
  });
}

/**
 * @param {number} blacks From 0 to 1.
 * @param {string} text
 */
function fillBar(blacks, text) {
  styled(bar, { "--share": `${100 * blacks}%` }).title = text;
  bar.setAttribute("aria-valuenow", `${Math.round(100 * blacks)}`);
  bar.setAttribute("aria-valuetext", text);
}

function hint() {
  setText(detail, "Looking for a good move…");
  advice.start(async (signal) => {
    const [best] = (await post("analysis", { game: sheet(), nodes: HINT_NODES }, signal)).lines;
    const step = view?.positions.at(-1)?.legal.find(({ move }) => move === best.moves[0]);
    arrows = step ? [{ route: step.routes[0], kind: "good" }] : [];
    showPosition();
    setText(detail, `The champion would play ${best.moves[0]}.`);
  });
}

function offerDraw() {
  setText(detail, "You offer a draw…");
  advice.start(async (signal) => {
    if ((await post("draw", turn(), signal)).accepted) finish("draw_agreed");
    else setText(detail, "It declines the draw, and would like to play on.");
  });
}

function download() {
  const href = URL.createObjectURL(new Blob([view?.pdn ?? ""]));
  element("a", { href, download: "crownhead-game.pdn" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {Refusal} refusal */
function refused({ message, status: code }) {
  setText(status, "The game cannot go on");
  setText(
    detail,
    `${message}. ${code === 400 ? "Start a new game." : "Choose another opponent, and it goes on from here."}`,
  );
}
