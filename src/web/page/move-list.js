// A game's numbered moves.

import { element, refill } from "./dom.js";
import { SYMBOLS, moveNumber } from "./format.js";

/** @import { Note, GameView } from "./types.js" */

/**
 * With `notes`, each move is a button whose key is its ply.
 * @param {HTMLElement} list
 * @param {GameView} view
 * @param {number} current
 * @param {Note[]} [notes]
 * @param {number} skipped The plies before the first that is listed.
 */
export function showMoves(list, view, current, notes = undefined, skipped = 0) {
  const items = view.moves.slice(skipped).map(({ move }, place) => {
    const index = skipped + place;
    const [ply, isBlacks, mark] = [index + 1, view.positions[index].turn === "black", notes?.[index]?.mark];
    const number = `${moveNumber(ply, view.positions[0].turn)}${isBlacks ? "." : "…"}`;
    const attributes = {
      class: `move ${mark ?? ""}`,
      "data-key": ply,
      "aria-current": ply === current ? "step" : null,
      "aria-label": mark ? `${move}, ${mark}` : null,
      tabindex: notes ? (ply === Math.max(current, skipped + 1) ? 0 : -1) : null,
    };
    const shown = element(notes ? "button" : "span", attributes, move + (mark ? SYMBOLS[mark] : ""));
    return element("li", {}, isBlacks || place === 0 ? element("span", { class: "number" }, number) : "", shown);
  });
  refill(list, items);
  const item = list.children[Math.max(current - skipped - 1, 0)];
  if (item instanceof HTMLElement && list.dataset.current !== `${current}`) {
    list.scrollTop = item.offsetTop - list.clientHeight / 2;
    list.dataset.current = `${current}`;
  }
}
