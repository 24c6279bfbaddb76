// The trap that a beaten opponent has learnt.

import { Board } from "./board.js";
import { byId, setText } from "./dom.js";
import { moveNumber, plural } from "./format.js";

/** @import { Lesson, Side } from "./types.js" */

const card = byId("lesson", HTMLElement);
const board = new Board(byId("lesson-board", HTMLElement), "The pieces that make the trap", false);
board.numbered = true;

/**
 * @param {Lesson | null | undefined} lesson
 * @param {Side} near
 * @param {Side} opener
 */
export function showLesson(lesson, near, opener) {
  card.hidden = !lesson;
  if (!lesson) return;
  const { ply, move, better, trap } = lesson;
  board.near = near;
  board.draw(trap.squares, { vacant: trap.empty }, [{ route: trap.route, kind: "bad" }]);
  const then = trap.then.length
    ? ` to ${trap.then.slice(0, 8).join(" ")}${trap.then.length > 8 ? " and so on" : ""}`
    : "";
  const elsewhere = trap.also.length ? `, here and in ${plural(trap.also.length, "other place")}` : "";
  setText(
    byId("lesson-text", HTMLElement),
    `It went wrong on move ${moveNumber(ply, opener)}, where ${better} would have held. ` +
      `With these pieces, ${move} loses${then}. It will look out for that from now on${elsewhere}.`,
  );
}
