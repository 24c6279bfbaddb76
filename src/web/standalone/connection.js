// Takes the place of the page's connection to the server, and answers the Play section's requests from the core.

import { generation, levels, name, networks, ruleSet, wasm } from "./contents.js";
import { Core, CoreError } from "./core.js";
import { askWorker } from "./workers.js";

/** @type {Promise<[WebAssembly.Module, Core]> | undefined} */
let started;

/** The compiled core, and an instance for the quick requests that need no network. */
export function startCore() {
  return (started ??= Core.compile(wasm).then(async (module) => [module, await Core.start(module)]));
}

/**
 * @param {string} url
 * @param {RequestInit} options
 * @returns {Promise<{status: number, answer: any} | null>} Nothing if the request was cancelled.
 */
export async function attempt(url, { body, signal }) {
  try {
    const route = url.split(/[/?]/)[1];
    return { status: 200, answer: await answer(route, typeof body === "string" ? JSON.parse(body) : {}, signal) };
  } catch (error) {
    if (signal?.aborted) return null;
    if (error instanceof CoreError) return { status: 400, answer: { error: error.message } };
    throw error;
  }
}

/**
 * @param {string} route
 * @param {{game?: object, opponent?: {generation?: number}, level?: number, seed?: number, nodes?: number}} body
 * @param {AbortSignal | null} [signal]
 */
async function answer(route, { game, opponent, level, seed, nodes }, signal) {
  const [module, core] = await startCore();
  // A game that an earlier export saved may name a generation that this one lacks.
  const player =
    opponent?.generation !== undefined && opponent.generation in networks ? opponent.generation : generation;
  /** @param {object} request */
  const search = (request) => askWorker(module, player, request, signal);
  switch (route) {
    case "about":
      return {
        players: [],
        rules: ruleSet.name,
        rule_sets: [{ ...ruleSet, players: [] }],
        levels,
        learns: false,
        opponent: { run: name, generation },
      };
    case "network":
      return { name, rules: ruleSet.name };
    case "runs":
      return { runs: [name] };
    case "files":
      return { files: [] };
    case "run":
      return { saved: Object.keys(networks).map((saved) => [Number(saved), 1, 1]) };
    case "game": {
      const date = new Date().toISOString().slice(0, 10).replaceAll("-", ".");
      return { ...core.ask({ view: { game } }), pdn: core.ask({ pdn: { game, date } }) };
    }
    case "move":
      return search({ level_move: { game, level, seed } });
    case "draw":
      return search({ draw: { game } });
    case "analysis": {
      const { move, score, plies_to_end, depth } = await search({ search: { game, limit: { nodes } } });
      return { depth, lines: [{ moves: [move], score, plies_to_end }] };
    }
    default:
      throw new Error(`an exported page cannot answer ${route}`);
  }
}
