// Setting up a position by hand. The server judges whether it is one.

import { Latest, post } from "./api.js";
import { byId, onPress, setText } from "./dom.js";
import { SQUARES, withLetter } from "./geometry.js";

/** @import { Board } from "./board.js" */
/** @import { Position } from "./types.js" */

const [card, error] = ["setup", "setup-error"].map((id) => byId(id, HTMLElement));
const [black, white] = ["setup-black", "setup-white"].map((id) => byId(id, HTMLInputElement));

export class Setup {
  #squares = "";
  #checking = new Latest(({ message }) => setText(error, `${message}.`));

  /**
   * @param {Board} board
   * @param {(fen: string | null) => void} onEnd Gets nothing if the work is cancelled.
   */
  constructor(board, onEnd) {
    this.board = board;
    /** @param {string | null} fen */
    const end = (fen) => {
      this.close();
      onEnd(fen);
    };
    onPress("setup-clear", () => this.#show(".".repeat(32)));
    onPress("setup-cancel", () => end(null));
    onPress("setup-done", () =>
      this.#checking.start(async (signal) => {
        end((await post("game", { game: { fen: this.#fen() } }, signal)).positions[0].fen);
      }),
    );
  }

  get isOpen() {
    return !card.hidden;
  }

  /** @param {Position} position */
  open({ squares, turn }) {
    card.hidden = false;
    (turn === "black" ? black : white).checked = true;
    this.#show(squares);
    this.#chosenPiece()?.focus();
  }

  close() {
    this.#checking.stop();
    card.hidden = true;
  }

  /** @param {number} square */
  pick(square) {
    const letter = this.#chosenPiece()?.value ?? "b";
    this.#show(withLetter(this.#squares, square, this.#squares[square - 1] === letter ? "." : letter));
  }

  /** @returns {HTMLInputElement | null} */
  #chosenPiece() {
    return card.querySelector("[name=piece]:checked");
  }

  /** @param {string} squares */
  #show(squares) {
    this.#squares = squares;
    this.board.draw(squares);
    setText(error, "");
  }

  #fen() {
    /** @param {string} man */
    const list = (man) =>
      SQUARES.filter((square) => this.#squares[square - 1].toLowerCase() === man)
        .map((square) => (this.#squares[square - 1] === man ? "" : "K") + square)
        .join(",");
    return `${black.checked ? "B" : "W"}:W${list("w")}:B${list("b")}`;
  }
}
