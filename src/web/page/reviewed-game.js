// The game that is under review, and the place in it. The place changes at once, even while its positions are still
// on their way from the server, so that no key press is lost or goes to another game.

import { post } from "./api.js";

/** @import { GameView, ListedGame, Note } from "./types.js" */

export class ReviewedGame {
  ply = 0;
  /** @type {GameView | null} */
  view = null;
  /** @type {{from: number, moves: string[], view: GameView | null} | null} It leaves the game after `from` plies. */
  sideLine = null;
  /** @type {Note[]} The annotations that have come so far. */
  notes = [];

  /** @param {ListedGame} listed */
  constructor(listed) {
    this.listed = listed;
  }

  /** The moves of the line that is being followed, from the start of the game. */
  get moves() {
    return (this.sideLine ?? this.listed.game).moves;
  }

  /** @returns {GameView | null} The view of that line, once it has come. */
  get shown() {
    return (this.sideLine ?? this).view;
  }

  get isOffTheGame() {
    return this.sideLine !== null && this.ply > this.sideLine.from;
  }

  /** The note on the move that led to the position on the board, if that move is the game's own. */
  get note() {
    return this.isOffTheGame ? undefined : this.notes[this.ply - 1];
  }

  /** The game up to the position on the board. */
  get record() {
    return { fen: this.listed.game.fen, moves: this.moves.slice(0, this.ply) };
  }

  /** @param {number} ply Going back to where a side line starts ends that line. */
  go(ply) {
    if (this.sideLine && ply < this.ply && ply <= this.sideLine.from) this.sideLine = null;
    this.ply = Math.max(0, Math.min(ply, this.moves.length));
  }

  /**
   * @param {string[] | null} moves From the start of the game, or null for the game itself.
   * @param {number} ply
   */
  follow(moves, ply) {
    const from = moves?.findIndex((move, index) => move !== this.listed.game.moves[index]) ?? -1;
    this.sideLine = moves && from >= 0 ? { from, moves, view: null } : null;
    this.ply = Math.max(0, Math.min(ply, this.moves.length));
  }

  /** @param {AbortSignal} signal */
  async fetchViews(signal) {
    const { listed, sideLine } = this;
    this.view ??= await post("game", { game: listed.game }, signal);
    if (sideLine) sideLine.view ??= await post("game", { game: { ...listed.game, moves: sideLine.moves } }, signal);
  }

  /** @param {AbortSignal} signal */
  async fetchMoreNotes(signal) {
    this.notes.push(...(await post("notes", { game: this.listed.game, after: this.notes.length }, signal)).notes);
  }
}
