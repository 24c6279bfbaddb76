// The Review section: stepping through a game with the champion's judgement of each move.

import { LatestTask, post } from "../shared/server/api.js";
import { Board } from "../shared/board/board.js";
import { byId, onItemClick, onPress, saveFile, setText, sleep } from "../shared/dom.js";
import { linkToFile } from "../shared/files.js";
import { other, plural } from "../shared/format.js";
import { GameList, titleOf } from "./game-list.js";
import { showLeftOut } from "../shared/left-out.js";
import { MoveInput } from "../shared/board/move-input.js";
import { keyOf, places, recallPlace, rememberPlace, showEarlier } from "./memory.js";
import { showNotes } from "./notes.js";
import { clearPanel, part, showGame, showJudgement, showLines } from "./panel.js";
import { ReviewedGame } from "./reviewed-game.js";
import { chosenRules, onRulesChosen, rulesNamed, showRules, showRulesOfFile } from "../shared/rules.js";
import { Setup } from "./setup.js";
import { fetchGames, foldSource, linkToGame, listenForFiles, showError } from "./source.js";

/** @import { Arrow } from "../shared/board/board.js" */
/** @import { Place } from "./memory.js" */
/** @import { Answers, Line, ListedGame } from "../shared/server/types.js" */

/** A position is analysed once it has been looked at for this long. */
const LINGER_MS = 200;
const LINES = 3;

/** @type {Pick<Place, "link" | "key" | "title"> | null} Where the games came from, once they have come. */
let source = null;
/** @type {ListedGame[]} */
let games = [];
/** @type {ReviewedGame | null} */
let game = null;
/** @type {Line[]} The best lines of the position on the board. */
let lines = [];
/** @type {Place["added"]} */
let added = {};

const [reading, opening, drawing, annotating, analysing, saving] = Array.from(
  { length: 6 },
  () =>
    new LatestTask(({ message }) => {
      showError(`${message}.`);
      if (!game) clearPanel("No game");
    }),
);
const board = new Board(part("board"), "Board", "board");
const input = new MoveInput(
  board,
  ({ move }, animation) => explore(0, [move], animation),
  (text) => setText(part("detail"), text),
);
const list = new GameList((number) => {
  showError("");
  openGame({ number });
});
const setup = new Setup(board, (fen) => {
  showSetup();
  board.focus();
  if (fen) location.hash = `review?${linkToGame({ rules: board.rules.name, fen }, board.near)}`;
  show();
});

/** @type {Record<string, () => unknown>} */
const KEYS = { ArrowLeft: () => step(-1), ArrowRight: forward, Home: () => step(-Infinity), End: () => step(Infinity) };

export function start() {
  listenForFiles(openFile);
  [board.numbered, board.rules] = [true, chosenRules()];
  onRulesChosen(part("view"), () => {
    const latest = places().find(({ rules }) => rules === chosenRules().name);
    location.hash = `review?${latest?.link ?? linkToStart()}`;
  });
  const buttons = { first: KEYS.Home, back: KEYS.ArrowLeft, next: KEYS.ArrowRight, last: KEYS.End };
  for (const [id, action] of Object.entries(buttons)) onPress(`review-${id}`, action);
  onPress("review-flip", () => {
    board.near = other(board.near);
    show();
  });
  onPress("review-better", () => game?.note && explore(1, game.note.best_line.moves));
  onPress("review-return", () => game?.sideLine && goInGame(game.sideLine.from + 1));
  onPress("review-delete", () => {
    game?.deleteSideLine();
    show();
  });
  onPress("review-download", () => saving.start(download));
  onPress("review-setup", () => {
    [drawing, analysing].forEach((task) => task.stop());
    setup.open(game?.shown?.positions[game.ply]);
    showSetup();
  });
  onItemClick(part("moves"), (key) => goInGame(Number(key)));
  onItemClick(part("side-line"), (key) => game && step(Number(key) - game.ply));
  onItemClick(part("variations"), (key) => explore(Number(key[0]), [key.slice(2)]));
  onItemClick(part("lines"), (key) => explore(0, lines[Number(key)].moves));
  onItemClick(part("book"), (move) => explore(0, [move]));
  part("graph").addEventListener("click", ({ clientX }) => {
    const { left, width } = part("graph").getBoundingClientRect();
    goInGame(Math.round(((clientX - left) / width) * (game?.listed.game.moves.length ?? 0)));
  });
  addEventListener("keydown", (event) => {
    const isTyping = event.target instanceof Element && event.target.matches("textarea, input");
    const isTaken = event.defaultPrevented || event.altKey || event.metaKey || event.ctrlKey || isTyping;
    if (part("view").hidden || setup.isOpen || isTaken || !(event.key in KEYS)) return;
    event.preventDefault();
    KEYS[event.key]();
  });
}

/** @param {URLSearchParams} params Those that `fetchGames` takes. Without any, it shows what it showed last. */
export function enter(params) {
  const link = params.size ? `${params}` : (places().at(0)?.link ?? linkToStart());
  history.replaceState(null, "", `#review?${link}`);
  // A tournament's file may have been replaced, so its game is read again.
  if (link === source?.link && !params.has("tournament")) {
    showRulesOfGame();
    annotate();
    return show();
  }
  [source, game] = [null, null];
  closeSetup();
  list.offer([]);
  showLeftOut("review", []);
  showEarlier(part("earlier"), undefined);
  showError("");
  show();
  reading.start(async (signal) => offer(link, await fetchGames(link, signal)));
}

export function leave() {
  [reading, opening, drawing, annotating, analysing].forEach((task) => task.stop());
}

const linkToStart = ({ name, first } = chosenRules()) => linkToGame({ rules: name }, first);

/** @param {Blob} file One that cannot be read leaves the open game as it is. */
export function openFile(file) {
  opening.start(async (signal) => {
    const link = await linkToFile(file);
    const answer = await fetchGames(link, signal);
    reading.stop();
    if (link !== source?.link) history.pushState(null, "", `#review?${link}`);
    closeSetup();
    showError("");
    offer(link, answer);
    board.focus();
  });
}

/**
 * @param {string} link
 * @param {Answers["pdn"]} answer
 */
function offer(link, answer) {
  games = answer.games;
  const rules = rulesNamed(games[0].game.rules);
  source = { link, key: keyOf(games), title: link === linkToStart(rules) ? "" : titleOfAll(games) };
  const place = recallPlace(source);
  added = place?.added ?? {};
  if (source.title) foldSource();
  showLeftOut("review", answer.faults);
  list.offer(games);
  const near = new URLSearchParams(link).get("near");
  openGame(place ?? (near === "white" || near === "black" ? { near } : {}));
  showEarlier(part("earlier"), source.key);
}

/** @param {ListedGame[]} all */
function titleOfAll([first, ...others]) {
  return others.length ? `${titleOf(first)}, and ${plural(others.length, "more game")}` : titleOf(first);
}

/** @param {Partial<Place>} place */
function openGame({ number, ply = 0, line = null, near }) {
  const listed = games.find((listed) => listed.number === number) ?? games[0];
  game = new ReviewedGame(listed, added[listed.number] ?? []);
  game.follow(line, ply);
  const rules = rulesNamed(listed.game.rules);
  [board.near, board.rules] = [near ?? (rules === board.rules ? board.near : rules.first), rules];
  showRulesOfGame();
  list.mark(game.listed.number);
  show();
  annotate();
}

function showRulesOfGame() {
  if (new URLSearchParams(source?.link).has("game")) showRules(board.rules.name);
  else showRulesOfFile(board.rules.name);
}

function annotate() {
  annotating.start(async (signal) => {
    const current = game;
    if (!current || current.notes.length === current.listed.game.moves.length) return;
    await current.fetchNotes(signal, () => showGame(current));
    showGame(current);
    if (current.note && !setup.isOpen) showPosition();
  });
}

/** @param {AbortSignal} signal */
async function download(signal) {
  if (game) saveFile("crownhead-review.pdn", await game.fetchPdn(signal));
}

/** @param {number} plies */
function step(plies) {
  game?.go(game.ply + plies);
  show();
}

/** @param {number} ply */
function goInGame(ply) {
  game?.follow(null, ply);
  show();
}

/** Only a jump of several hops is animated, so that holding the key runs through the game. */
function forward() {
  const route = game?.shown?.moves[game.ply]?.routes[0];
  if (!game || !route || route.length < 3) return step(1);
  showPosition();
  game.go(game.ply + 1);
  show(board.animate(route));
}

/**
 * Plays `moves` after taking back `undone` plies, and shows the first of them.
 * @param {number} undone
 * @param {string[]} moves
 * @param {Promise<void>} [animation]
 */
function explore(undone, moves, animation = undefined) {
  if (!game) return;
  const from = game.ply - undone;
  game.explore([...game.moves.slice(0, from), ...moves], from + 1);
  show(animation);
}

function closeSetup() {
  setup.close();
  showSetup();
}

function showSetup() {
  board.listener = setup.isOpen ? setup : input;
  part("view").classList.toggle("editing", setup.isOpen);
}

/** @param {Promise<void>} [animation] The position is drawn when it ends. */
function show(animation = undefined) {
  [drawing, analysing].forEach((task) => task.stop());
  if (setup.isOpen) return;
  input.close();
  showLines([], [], "black", "black");
  if (!game?.view) {
    board.clear();
    clearPanel("Loading…");
    part("play").removeAttribute("href");
  }
  if (!game || !source) return annotating.stop();
  const current = game;
  const { listed, ply, sideLine } = game;
  added[listed.number] = game.added;
  const position = { number: listed.number, ply, line: sideLine?.moves ?? null };
  rememberPlace({ ...source, ...position, rules: board.rules.name, added, near: board.near });
  if (!game.view) showGame(game);
  drawing.start(async (signal) => {
    if (!current.view || !current.shown || animation) await Promise.all([current.fetchViews(signal), animation]);
    signal.throwIfAborted();
    showPosition();
    analyse(current);
  });
}

function showPosition() {
  if (!game?.shown) return;
  const { shown: view, note, ply } = game;
  const hadFocus = ["better", "book", "return", "delete", "variations", "moves", "side-line"].some((id) =>
    part(id).contains(document.activeElement),
  );
  const best = note?.mark ? view.positions[ply - 1].legal.find(({ move }) => move === note.best_move) : undefined;
  /** @type {Arrow[]} */
  const arrows = best
    ? [
        { route: view.moves[ply - 1].routes[0], kind: "bad" },
        { route: best.routes[0], kind: "good" },
      ]
    : [];
  input.show(view.positions[ply], { open: true, last: view.moves[ply - 1], arrows });
  const here = new URLSearchParams({ fen: view.positions[ply].fen, rules: view.rules.name });
  byId("review-play", HTMLAnchorElement).href = `#play?${here}`;
  showGame(game);
  showJudgement(game);
  showNotes(game);
  const currentMove = part(game.sideLine ? "side-line" : "moves").querySelector("[tabindex='0']");
  if (hadFocus && currentMove instanceof HTMLElement) currentMove.focus({ preventScroll: true });
}

/** @param {ReviewedGame} game */
function analyse({ record, shown, ply }) {
  analysing.start(async (signal) => {
    await sleep(LINGER_MS, signal);
    const answer = await post("analysis", { game: record, lines: LINES }, signal);
    lines = answer.lines;
    showLines(lines, answer.book, shown?.positions[ply].turn ?? "black", board.rules.first);
  });
}
