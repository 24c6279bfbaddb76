// A training game of a run's latest generation, replaying. When it ends, the generation that is latest by then plays.

import { LatestTask, get } from "../shared/server/api.js";
import { Board } from "../shared/board/board.js";
import { byId, onPress, setText, sleep } from "../shared/dom.js";
import { count, winnerOf } from "../shared/format.js";

const PLY_MS = 330;
const END_MS = 2500;

const RESULTS = { black: "Black won.", white: "White won.", none: "A draw." };

const board = new Board(byId("sample-board", HTMLElement), "A game of the latest generation");
const caption = byId("sample-caption", HTMLElement);
const replaying = new LatestTask(({ message }) => clear(`${message}.`));
let paused = false;

onPress("sample-pause", () => {
  paused = !paused;
  setText(byId("sample-pause", HTMLElement), paused ? "Go on" : "Pause");
});

/** @param {() => {run: string, generation: number}} latest */
export function replay(latest) {
  let shown = 0;
  replaying.repeat(END_MS, async (signal) => {
    const { title, view, notes, ending } = await nextGame(latest(), shown++, signal);
    setText(caption, title);
    board.rules = view.rules;
    board.draw(view.positions[0].squares);
    for (const [ply, { routes }] of view.moves.entries()) {
      if (notes[ply]) setText(caption, `${title} ${notes[ply]}`);
      do await sleep(PLY_MS, signal);
      while (paused);
      await board.animate(routes[0]);
      signal.throwIfAborted();
      board.draw(view.positions[ply + 1].squares, { last: routes[0] });
    }
    setText(caption, `${caption.textContent} ${ending}`);
  });
}

/**
 * One of the generation's training games. If it has kept none, its leader plays a game to show.
 * @param {{run: string, generation: number}} who
 * @param {number} shown How many games have been shown, so that they take turns.
 * @param {AbortSignal} signal
 */
async function nextGame(who, shown, signal) {
  const generation = `Generation ${count(who.generation)}`;
  const { games } = await get("training-games", who, signal);
  if (games.length) {
    const { black, white, winner, notes, view } = games[shown % games.length];
    const players = black === white ? `the ${black} against itself` : `${black} as Black, against ${white}`;
    return { title: `${generation} in training: ${players}.`, view, notes, ending: RESULTS[winner ?? "none"] };
  }
  const { view, depth } = await get("sample", who, signal);
  const title = `${generation} has Black against a player that counts pieces, both at depth ${depth}.`;
  return { title, view, notes: [], ending: RESULTS[winnerOf(view) ?? "none"] };
}

export function stopReplay() {
  replaying.stop();
  clear("");
}

/** @param {string} message */
function clear(message) {
  board.clear();
  setText(caption, message);
}
