// The shapes of the API's answers, for the type checker alone. docs/web.md explains them.

/**
 * @typedef {"black" | "white"} Side
 * @typedef {{name: string, title: string, first: Side, start: string, labels: string[],
 *   places: number[][]}} RuleSet
 * @typedef {{rules?: string, fen?: string, moves: string[], black?: string, white?: string, end?: string}} GameRecord
 * @typedef {{player?: string, file?: string, run?: string, generation?: number, member?: number}} NetworkId
 * @typedef {{move: string, routes: number[][], captured: number[]}} Move
 * @typedef {{result: "win" | "loss" | "draw", plies: number | null}} Verdict
 * @typedef {{fen: string, squares: string, turn: Side, legal: Move[], precedence: string[],
 *   forbidden: {route: number[], reason: string}[], verdict: Verdict | null}} Position
 * @typedef {{rules: RuleSet, positions: Position[], moves: Move[], quiet_plies: number, plies_before_draw: number,
 *   result: string, termination: string | null, warnings: string[]}} GameView
 * @typedef {{score: number, plies_to_end: number | null}} Scored
 * @typedef {Scored & {moves: string[]}} Line
 * @typedef {Scored & {ply: number, side: Side, move: string, mark: "inaccuracy" | "mistake" | "blunder" | null,
 *   symbol: string | null, change: Change | null, best_move: string, best_line: Line}} Note
 * @typedef {{ply: number, side: Side, seconds: number, depth: number | null, score?: number,
 *   plies_to_end?: number | null}} Thought
 * @typedef {{from: string, to: string}} Change
 * @typedef {{number: number, name: string | null, moves: string[]}} Ballot
 * @typedef {{comments: string[],
 *   moves: {move: string, marks?: string[], comments?: string[], variations?: Branch[]}[]}} Branch
 * @typedef {{rules: string, fen: string, side: Side, goal: string, answer: string, line: Line,
 *   played: string | null}} Puzzle
 * @typedef {{ply: number, move: string, better: string,
 *   trap: {squares: string, route: number[], empty: number[], then: string[], also: string[]}}} Lesson
 * @typedef {{number: number, black: string | null, white: string | null, event: string | null,
 *   date: string | null, termination: string | null, result: string, warnings: string[], game: GameRecord,
 *   ballot: Ballot | null, tree: Branch, thoughts: Thought[], pdn: string}} ListedGame
 * @typedef {{elo: number, elo_low: number, elo_high: number}} Rated
 * @typedef {Rated & {generation: number, seconds: number, cpu_seconds: number}} Point
 * @typedef {{name: string, rules: string, recipe: string, seed: string, network: string, state: string, generation: number,
 *   last_generation: number | null, games: number, seconds: number, seconds_left: number | null,
 *   boards_per_second: number, champion: (Rated & {generation: number}) | null, warnings: string[],
 *   has_end: boolean, trend: {verdict: string}, genes: Record<string, number>, step_size: number,
 *   text: {rating: string | null, gain: string | null, speed: string, trained: string, left: string | null},
 *   saved: number[][], curve: Point[]}} Run
 * @typedef {{black: string, white: string, winner: "black" | "white" | null, notes: (string | null)[],
 *   view: GameView}} TrainingGame
 * @typedef {{generation: number, member: number}} MemberId
 * @typedef {{member: number, island: number, role: string | null, fitness: number | null, parents: number[],
 *   survivor: boolean, has_descendants?: boolean | null}} Member
 * @typedef {{generation: number, parent_generation: number | null, members: Member[]}} Column
 * @typedef {{generation: number, diversity: number | null, disagreement: number | null}} Diversity
 * @typedef {Column & Diversity & {candidates: {median: number} | null, common_ancestor: MemberId | null,
 *   curve: (Diversity & {fitness: number[] | null})[], ancestry: Column[]}} Population
 * @typedef {{name: string, points: number, wins: number, draws: number, losses: number, points_against: number[],
 *   games_against: number[], forfeits: number, rating: string | null}} Standing
 * @typedef {{number: number, black: number, white: number, black_points: number, forfeit: boolean}} TournamentGame
 * @typedef {{name: string, rules: string, games: number, faults: string[], players: Standing[], ranking: number[],
 *   lead: string | null, latest: TournamentGame[]}} Tournament
 * @typedef {{players: string[], opponent: NetworkId | null, levels: number, learns: boolean,
 *   rules: string, rule_sets: (RuleSet & {players: string[]})[], limits: {pdn_bytes: number, columns: number}}} About
 *
 * @typedef {{
 *   about: About,
 *   runs: {runs: string[]},
 *   files: {files: string[]},
 *   run: Run,
 *   population: Population,
 *   network: {name: string, rules: string},
 *   values: {name: string, rules: RuleSet, man: (number | null)[], king: (number | null)[]},
 *   sample: {black: string, white: string, depth: number, view: GameView},
 *   "training-games": {generation: number, games: TrainingGame[]},
 *   tournaments: {tournaments: string[]},
 *   tournament: Tournament,
 *   "tournament/games": {games: TournamentGame[]},
 *   "tournament/game": ListedGame,
 *   game: GameView & {pdn: string, ballot?: Ballot | null},
 *   move: Move,
 *   draw: {accepted: boolean},
 *   lesson: {lesson: Lesson | null, error: string | null},
 *   analysis: {depth: number | null, lines: Line[], book: Line[]},
 *   review: {searches_left: number, notes: Note[]},
 *   annotated: {searches_left: number, pdn: string},
 *   puzzles: {searches_left: number, puzzles: Puzzle[]},
 *   ballots: {rules: string, ballots: Ballot[]},
 *   ending: {fen: string},
 *   slip: {slip: {change: Change, text: string} | null, held: boolean, moves_to_hold: number},
 *   pdn: {games: ListedGame[], faults: string[]},
 * }} Answers
 */

export {};
