// The Review section: stepping through a game with the champion's judgement of each move.

import { LatestTask, get, post } from "./api.js";
import { Board } from "./board.js";
import { byId, onItemClick, onPress, saveFile, setText, sleep } from "./dom.js";
import { other } from "./format.js";
import { GameList } from "./game-list.js";
import { showLeftOut } from "./left-out.js";
import { MoveInput } from "./move-input.js";
import { lastLink, recallFile, recallPlace, rememberFile, rememberPlace } from "./review-memory.js";
import { showNotes } from "./review-notes.js";
import { clearPanel, part, showGame, showJudgement, showLines } from "./review-panel.js";
import { ReviewedGame } from "./reviewed-game.js";
import { chosenRules, onRulesChosen, rulesNamed, showRules } from "./rules.js";
import { Setup } from "./setup.js";
import { foldSource, listenForFiles, showError } from "./source.js";

/** @import { Arrow } from "./board.js" */
/** @import { Place } from "./review-memory.js" */
/** @import { About, Answers, Line, ListedGame } from "./types.js" */

/** A position is analysed once it has been looked at for this long. */
const LINGER_MS = 200;
const LINES = 3;

/** @type {string | null} The query that the games came from: empty for the user's file, null until they have come. */
let link = null;
/** @type {ListedGame[]} */
let games = [];
/** @type {ReviewedGame | null} */
let game = null;
/** @type {Line[]} The best lines of the position on the board. */
let lines = [];
/** @type {Place["added"]} */
let added = {};

const [reading, drawing, annotating, analysing, saving] = [0, 1, 2, 3, 4].map(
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
const list = new GameList((number) => openGame({ number }));
const setup = new Setup(board, (fen) => {
  showSetup();
  board.focus();
  if (fen) goTo({ rules: board.rules.name, fen }, board.near);
  show();
});

/** @type {Record<string, () => unknown>} */
const KEYS = { ArrowLeft: () => step(-1), ArrowRight: forward, Home: () => step(-Infinity), End: () => step(Infinity) };

/** @param {About} about */
export function start(about) {
  listenForFiles(about.limits.pdn_bytes, openFile);
  [board.numbered, board.rules] = [true, chosenRules()];
  onRulesChosen(part("view"), () => goTo({ rules: chosenRules().name }, chosenRules().first));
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

/**
 * Without a query it shows the file, if this entry of the browser's history did, and otherwise what it showed last.
 * @param {URLSearchParams} params A tournament's game by its number, or a game as the API takes it.
 */
export function enter(params) {
  const wanted = params.size ? `${params}` : history.state?.showsFile ? "" : lastLink();
  setAddress(wanted);
  if (wanted === link && !params.has("tournament")) {
    showRules(board.rules.name);
    annotate();
    return show();
  }
  [link, game] = [null, null];
  closeSetup();
  list.offer([]);
  showLeftOut("review", []);
  showError("");
  show();
  reading.start(async (signal) => {
    const answer = await fetchGames(new URLSearchParams(wanted), signal);
    const asked = new URLSearchParams(wanted).get("near");
    const near = asked === "white" || asked === "black" ? asked : rulesNamed(answer.games[0].game.rules).first;
    offer(wanted, answer, recallPlace(wanted) ?? { near });
  });
}

export function leave() {
  [reading, drawing, annotating, analysing].forEach((task) => task.stop());
}

/**
 * @param {{rules: string, fen?: string}} start
 * @param {string} near
 */
function goTo(start, near) {
  location.hash = `review?${new URLSearchParams({ game: JSON.stringify(start), near })}`;
}

/** @param {string} query */
function setAddress(query) {
  history.replaceState({ showsFile: !query }, "", query ? `#review?${query}` : "#review");
}

/**
 * @param {URLSearchParams} params
 * @param {AbortSignal} signal
 * @returns {Promise<Answers["pdn"]>}
 */
async function fetchGames(params, signal) {
  const [name, number, given] = ["tournament", "number", "game"].map((key) => params.get(key));
  if (name !== null)
    return { games: [await get("tournament/game", { name, number: number ?? 1 }, signal)], faults: [] };
  const file = given === null ? recallFile() : null;
  if (file) return post("pdn", new Blob([file]), signal, { rules: rulesNamed(recallPlace("")?.rules).name });
  const json = given ?? JSON.stringify({ rules: chosenRules().name });
  const record = new Blob([`{"game":${json}}`], { type: "application/json" });
  const { games, faults } = await post("pdn", new Blob([(await post("game", record, signal)).pdn]), signal);
  return { games: games.map((listed) => ({ ...listed, event: null, date: null })), faults };
}

/** @param {Uint8Array<ArrayBuffer>} bytes A file that cannot be read leaves the open game as it is. */
function openFile(bytes) {
  reading.start(async (signal) => {
    const answer = await post("pdn", new Blob([bytes]), signal, { rules: chosenRules().name });
    rememberFile(bytes);
    setAddress("");
    closeSetup();
    offer("", answer, {});
    board.focus();
  });
}

/**
 * @param {string} from
 * @param {Answers["pdn"]} answer
 * @param {Partial<Place>} place
 */
function offer(from, answer, place) {
  [link, games, added] = [from, answer.games, place.added ?? {}];
  if (link || recallFile()) foldSource();
  showLeftOut("review", answer.faults);
  list.offer(games);
  openGame(place);
}

/** @param {Partial<Place>} place */
function openGame({ number, ply = 0, line = null, near }) {
  const listed = games.find((listed) => listed.number === number) ?? games[0];
  game = new ReviewedGame(listed, added[listed.number] ?? []);
  game.follow(line, ply);
  const rules = rulesNamed(listed.game.rules);
  [board.near, board.rules] = [near ?? (rules === board.rules ? board.near : rules.first), rules];
  showRules(rules.name);
  list.mark(game.listed.number);
  showError("");
  show();
  annotate();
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
  showLines([], "black", "black");
  if (!game?.view) {
    board.clear();
    clearPanel("Loading…");
    part("play").removeAttribute("href");
  }
  if (!game) return annotating.stop();
  const [current, { listed, ply, sideLine }] = [game, game];
  added[listed.number] = game.added;
  const line = sideLine?.moves ?? null;
  rememberPlace({
    link: link ?? "",
    number: listed.number,
    rules: rulesNamed(listed.game.rules).name,
    ply,
    line,
    added,
    near: board.near,
  });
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
  const hadFocus = ["better", "return", "delete", "variations", "moves", "side-line"].some((id) =>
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
    ({ lines } = await post("analysis", { game: record, lines: LINES }, signal));
    showLines(lines, shown?.positions[ply].turn ?? "black", board.rules.first);
  });
}
