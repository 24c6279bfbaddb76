// Exported by Crownhead.
// The types of the module that has this file's name.

/**
 * A position as a FEN, such as `"B:W21-32:B1-12"`, or the moves of a game from `fen`, which is by default the start.
 * Only a game with its moves can be drawn by repetition or by a count of moves.
 */
export type Game = string | { fen?: string; moves?: string[] };

/** How much to search: every line to a `depth` of 1 to 64 plies, or the likeliest lines for so many `nodes`. */
export type Limit = { depth: number; nodes?: undefined } | { nodes: number; depth?: undefined };

export interface Analysis {
  /** The best move, such as `"11-15"`. */
  move: string;
  /** In men, for the side to move. A proved win is 100 less a hundredth for each ply that it takes. */
  score: number;
  /** The length of a proved win or loss. */
  pliesToEnd: number | null;
  depth: number;
  nodes: number;
}

export interface Status {
  fen: string;
  /** The squares in the order of `labels`, each as `b`, `w`, a capital for a king, or `.`. */
  squares: string;
  turn: "black" | "white";
  /** `"1-0"` if the side that opens a game has won, and `"*"` while the game goes on. */
  result: "1-0" | "0-1" | "1/2-1/2" | "*";
  /** How the game has ended, in words. */
  termination: string | null;
}

/** The run or file that the network is from. */
export const name: string;
export const generation: number;
/** The rules that it plays, such as `"english"` or `"russian"`. */
export const rules: string;
/** What FENs and moves call each of the 32 squares. */
export const labels: string[];
/** The FEN of the starting position. */
export const START: string;

/** Searches on the calling thread, by default for 100,000 nodes. It rejects if the game is over. */
export function bestMove(game: Game, limit?: Limit): Promise<Analysis>;

/** The move of a skill level from 1 to 10. Keep one `seed` for a whole game, and give the next game another. */
export function levelMove(game: Game, level: number, seed?: number): Promise<string>;

/** The moves of the side to move. */
export function legalMoves(game: Game): string[];

/** The FEN after `move`. It throws if that move is not legal. */
export function play(game: Game, move: string): string;

/** The game's last position, and its result. */
export function status(game: Game): Status;
