// The shapes of the API's answers, for the type checker alone. docs/web-api.md explains them.

/**
 * @typedef {"black" | "white"} Side
 * @typedef {{fen?: string, moves: string[], black?: string, white?: string, end?: string}} Sheet
 * @typedef {{player?: string, run?: string, generation?: number}} Who
 * @typedef {{move: string, routes: number[][], captured: number[]}} Step
 * @typedef {{result: "win" | "loss" | "draw", plies: number | null}} Verdict
 * @typedef {{fen: string, squares: string, turn: Side, legal: Step[], verdict: Verdict | null}} Position
 * @typedef {{positions: Position[], moves: Step[], quiet_plies: number, result: string,
 *   termination: string | null}} View
 * @typedef {{score: number, plies_to_end: number | null}} Scored
 * @typedef {Scored & {moves: string[]}} Line
 * @typedef {Scored & {ply: number, side: Side, move: string, mark: "inaccuracy" | "mistake" | "blunder" | null,
 *   best_move: string, best_line: Line}} Note
 * @typedef {{ply: number, move: string, better: string,
 *   trap: {squares: string, route: number[], empty: number[], then: string[], also: string[]}}} Lesson
 * @typedef {{number: number, black: string | null, white: string | null, event: string | null,
 *   termination: string | null, result: string, game: Sheet}} Listed
 * @typedef {{elo: number, elo_low: number, elo_high: number}} Rated
 * @typedef {Rated & {generation: number, seconds: number, cpu_seconds: number}} Point
 * @typedef {{name: string, recipe: string, seed: string, network: string, state: string, generation: number,
 *   last_generation: number | null, games: number, seconds: number, seconds_left: number | null,
 *   boards_per_second: number, champion: (Rated & {generation: number}) | null, warnings: string[],
 *   saved: number[][], curve: Point[]}} Run
 * @typedef {{name: string, points: number, wins: number, draws: number, losses: number, points_against: number[],
 *   games_against: number[], elo: number | null, elo_low: number, elo_high: number}} Entrant
 * @typedef {{number: number, black: number, white: number, black_points: number, forfeit: boolean}} Played
 * @typedef {{name: string, games: number, skipped: number, players: Entrant[], latest: Played[]}} Tournament
 * @typedef {{players: string[], levels: number, learns: boolean, limits: {pdn_bytes: number}}} About
 *
 * @typedef {{
 *   about: About,
 *   runs: {runs: string[]},
 *   run: Run,
 *   values: {name: string, man: (number | null)[], king: (number | null)[]},
 *   sample: {black: string, white: string, view: View},
 *   tournaments: {tournaments: string[]},
 *   tournament: Tournament,
 *   "tournament/games": {games: Played[]},
 *   "tournament/game": Listed,
 *   game: View & {pdn: string},
 *   move: Step,
 *   draw: {accepted: boolean},
 *   lesson: {lesson: Lesson | null},
 *   analysis: {depth: number | null, lines: Line[]},
 *   notes: {notes: Note[]},
 *   pdn: {games: Listed[], skipped: number, faults: string[]},
 * }} Answers
 */

export {};
