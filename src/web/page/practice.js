// The Practice section: choosing a ballot, an ending or puzzles.

import { LatestTask, get } from "./api.js";
import { byId, element, onPress } from "./dom.js";
import { count } from "./format.js";
import { practiseEnding } from "./practice-ending.js";
import { practisePuzzles, readGames } from "./practice-puzzles.js";
import { Stage, part } from "./practice-stage.js";
import { recallFile } from "./review-memory.js";
import { chosenRules, onRulesChosen } from "./rules.js";

/** @import { About, Ballot, Side } from "./types.js" */

const [ballotList, sideList] = ["ballot", "side"].map((id) => byId(`practice-${id}`, HTMLSelectElement));
const [fen, name, chooser] = ["fen", "name", "file"].map((id) => byId(`practice-${id}`, HTMLInputElement));

/** @type {Ballot[]} */
let ballots = [];
let rulesOfBallots = "";

const stage = new Stage();
const listing = new LatestTask(({ message }) => stage.tell("No ballots", `${message}.`));
const exercise = new LatestTask(({ message }) => stage.stop("That cannot be practised", `${message}.`));

/** @type {() => Side} */
const side = () => (sideList.value === "white" ? "white" : "black");

/** @param {About} about */
export function start({ limits }) {
  onPress("practice-play", () => {
    const ballot = ballots[ballotList.value ? Number(ballotList.value) : Math.floor(Math.random() * ballots.length)];
    if (ballot) location.hash = `play?${new URLSearchParams({ moves: ballot.moves.join(" "), side: side() })}`;
  });
  for (const goal of ["win", "draw"]) {
    onPress(`practice-${goal}`, () => begin((signal) => practiseEnding(stage, { goal, side: side() }, signal)));
  }
  onRulesChosen(part("view"), offerBallots);
  part("own").addEventListener("submit", (event) => {
    event.preventDefault();
    begin((signal) => practiseEnding(stage, { fen: fen.value }, signal));
  });
  onPress("practice-choose", () => chooser.click());
  chooser.addEventListener("change", () => {
    const [file] = chooser.files ?? [];
    if (file?.size > limits.pdn_bytes)
      stage.tell("That file is too large", `The limit is ${count(limits.pdn_bytes)} bytes.`);
    else if (file) solve(file);
    chooser.value = "";
  });
  onPress("practice-reviewed", () => solve(new Blob([recallFile() ?? ""])));
}

/** @param {URLSearchParams} params A `game`, as the API takes it, whose mistakes are to be solved. */
export function enter(params) {
  part("reviewed").hidden = !recallFile();
  if (ballots.length) offerBallots();
  else listing.start(listBallots);
  const game = params.get("game");
  if (game === null) return;
  history.replaceState(null, "", "#practice");
  begin((signal) => practisePuzzles(stage, [{ title: "the game", request: `{"game":${game}}` }], signal));
}

/** An exercise waits for the user's next move, so it can stay as it is. */
export function leave() {
  listing.stop();
}

/** @param {AbortSignal} signal */
async function listBallots(signal) {
  ({ ballots, rules: rulesOfBallots } = await get("ballots", {}, signal));
  const options = ballots.map(({ number, name, moves }, index) =>
    element("option", { value: index }, `${number}. ${moves.join(" ")}${name ? `, ${name}` : ""}`),
  );
  ballotList.append(...options);
  offerBallots();
}

function offerBallots() {
  for (const control of part("view").querySelectorAll(".of-ballots")) {
    control.toggleAttribute("hidden", chosenRules().name !== rulesOfBallots);
  }
}

/** @param {Blob} file */
function solve(file) {
  begin(async (signal) => practisePuzzles(stage, await readGames(file, name.value, signal), signal));
}

/** @param {(signal: AbortSignal) => Promise<unknown>} job */
function begin(job) {
  stage.stop("Setting up…", "");
  // On a narrow screen the choices are below the board.
  scrollTo({ top: 0 });
  exercise.start(job);
}
