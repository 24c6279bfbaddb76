// The Watch section: the runs of the served folder, as they train.

import { LatestTask, address, get } from "../shared/server/api.js";
import { Chart, strengthChart } from "../shared/chart.js";
import { byId, element, setOptions, onItemClick, refill, setText, styled } from "../shared/dom.js";
import { count, sentence, short, signed, span } from "../shared/format.js";
import { chooseMember, chosenMember, followPopulation, startPopulation, stopPopulation } from "./population.js";
import { replay, stopReplay } from "./sample-game.js";
import { rulesNamed } from "../shared/rules.js";
import { GenerationSlider } from "../shared/slider.js";
import { ValueMap } from "./values.js";

/** @import { About, MemberId, Run } from "../shared/server/types.js" */

const POLL_MS = 1000;
const COLOURS = 6;
const TIME_STEPS = [1, 2, 5, 10, 20, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21600, 43200, 86400, 172800, 604800];

/** The values are asked for no more often than this while the slider is dragged, or follows a live run. */
const SLIDING_MS = 40;
const FOLLOWING_MS = 2000;

const [runList, axisList] = ["watch-run", "watch-axis"].map((id) => byId(id, HTMLSelectElement));
const [content, legend, warnings, learned, valuesError] = [
  "content",
  "overlays",
  "warnings",
  "learned",
  "values-error",
].map((id) => byId(`watch-${id}`, HTMLElement));
const chart = new Chart(byId("watch-chart", HTMLElement));
const maps = [new ValueMap("man"), new ValueMap("king")];
const polling = new LatestTask(({ message }) => forget(`${message}.`));
const valuing = new LatestTask(({ message }) => showValuesError(`${message}.`));
/** The values and the members each have a slider, and the two move together. */
const sliders = ["watch-generation", "members-generation"].map(
  (id) =>
    new GenerationSlider(id, (generation, isNewest) => {
      chooseMember(undefined);
      showAddress();
      pin(isNewest ? undefined : generation);
    }),
);
const [slider] = sliders;

let chosen = "";
/** @type {string[]} */
let names = [];
/** @type {Set<string>} */
const overlays = new Set();
/** @type {Run[]} The chosen run, then those laid over it. */
let runs = [];
/** @type {number | undefined} The slider's generation, unless it follows the newest. */
let pinned;
let valuesDue = 0;

/** @param {About} about */
export function start({ limits }) {
  runList.addEventListener("change", () => choose(runList.value));
  axisList.addEventListener("change", showChart);
  onItemClick(legend, (name) => {
    if (!overlays.delete(name)) overlays.add(name);
    polling.repeat(POLL_MS, poll);
  });
  startPopulation(limits.columns, currentView, (generation, member) => {
    pin(generation);
    showAddress(member);
  });
}

/** @returns {import("./population.js").View} */
function currentView() {
  const isSaved = slider.has.bind(slider);
  return { run: chosen, rules: runs[0].rules, generation: slider.generation, isPinned: pinned !== undefined, isSaved };
}

/** @param {MemberId} [member] The address names it, so that the Back button and a reload return to it. */
function showAddress(member = undefined) {
  const place = member && { generation: `${pinned}`, member: `${member.generation}:${member.member}` };
  const hash = `#watch?${new URLSearchParams({ run: chosen, ...place })}`;
  if (location.hash !== hash) history.replaceState(null, "", hash);
}

/** @param {number | undefined} generation The one to stay at, or none to follow the newest. */
function pin(generation) {
  pinned = generation;
  valuesDue = 0;
  showGeneration();
  showChart();
}

/** @param {URLSearchParams} params A `run`, and perhaps a `generation` to stay at with a `member` that is chosen. */
export function enter(params) {
  choose(params.get("run") ?? chosen);
  const numbers = `${params.get("generation")} ${params.get("member")}`.match(/^(\d+) (\d+):(\d+)$/);
  if (numbers) {
    const [shown, generation, member] = numbers.slice(1).map(Number);
    pinned = shown;
    chooseMember({ generation, member });
  }
  if (chosen) showAddress(chosenMember());
}

export function leave() {
  polling.stop();
  forget();
}

/**
 * Hides the run's figures, so that they are never shown under another name.
 * @param {string} [reason]
 */
function forget(reason = undefined) {
  valuing.stop();
  stopReplay();
  stopPopulation();
  runs = [];
  maps.forEach((map) => map.clear());
  showValuesError("");
  content.classList.add("unavailable");
  showWarnings(reason ? [reason] : []);
}

/** @param {string} name */
function choose(name) {
  leave();
  if (name !== chosen) {
    pinned = undefined;
    chooseMember(undefined);
  }
  chosen = name;
  if (name) {
    showAddress(chosenMember());
    setOptions(runList, [...new Set([...names, name])], name);
    setText(byId("watch-loading", HTMLElement), `Loading ${name}…`);
  }
  polling.repeat(POLL_MS, poll);
}

/** @param {AbortSignal} signal */
async function poll(signal) {
  ({ runs: names } = await get("runs", {}, signal));
  if (!chosen && names.length) return choose(names[0]);
  byId("watch-empty", HTMLElement).hidden = chosen !== "";
  content.hidden = !chosen;
  if (!chosen) return;
  setOptions(runList, names, chosen);

  const others = [...overlays].filter((name) => name !== chosen && names.includes(name));
  const [own, ...laidOver] = await Promise.allSettled([chosen, ...others].map((name) => get("run", { name }, signal)));
  signal.throwIfAborted();
  if (own.status === "rejected") throw own.reason;
  content.classList.remove("unavailable");
  const isNew = !runs.length;
  const answers = laidOver.map((answer) => overlayOf(answer, own.value));
  runs = [own.value, ...answers.filter((answer) => typeof answer !== "string")];
  showFigures(own.value);
  showGenes(own.value);
  showWarnings([...own.value.warnings, ...answers.filter((answer) => typeof answer === "string")]);
  showLegend();
  showGeneration();
  showChart();
  if (isNew) {
    followValues();
    followPopulation();
    replay(() => ({ run: chosen, generation: runs[0].generation }));
  }
}

/**
 * A run that can be laid over `own`, or why it cannot.
 * @param {PromiseSettledResult<Run>} answer
 * @param {Run} own
 * @returns {Run | string}
 */
function overlayOf(answer, own) {
  if (answer.status === "rejected") return answer.reason.message;
  const run = answer.value;
  if (run.rules === own.rules) return run;
  const [theirs, ours] = [run, own].map(({ rules }) => rulesNamed(rules).title);
  return `the run ${run.name} is not drawn, because ratings in ${theirs} cannot be compared with those in ${ours}`;
}

/** @param {Run} run */
function showFigures(run) {
  const [state, rated] = [byId("watch-state", HTMLElement), run.curve.at(-1)];
  setText(state, run.state);
  state.className = `pill ${run.state}`;
  const about = `${rulesNamed(run.rules).title}, by ${run.recipe} with seed ${run.seed}. Network ${run.network}.`;
  setText(byId("watch-recipe", HTMLElement), about);
  const limit = run.last_generation === null || run.state === "finished" ? "" : `of ${count(run.last_generation)}, `;
  const noEstimate = { finished: "none", training: run.has_end ? "not known yet" : "no end set" }[run.state];
  const { rating, gain, speed, trained, left } = run.text;
  const [elo, interval] = rating?.split(/ (?=\[)/) ?? [];
  const figures = [
    ["Strength", rated ? `${elo} Elo` : "not rated", rated ? `${interval}, generation ${count(rated.generation)}` : ""],
    ["Trend", run.trend.verdict, gain ? `Elo ${gain} for the last doubling of training` : "too few ratings yet"],
    ["Generation", count(run.generation), `${limit}${count(run.games)} games played`],
    ["Speed", speed, "positions a second, on average"],
    ["Time left", left ?? noEstimate ?? "stopped", `after ${trained} of training`],
  ];
  const cards = figures.map(([name, figure, remark]) =>
    element(
      "div",
      { class: "card" },
      element("dt", { class: "quiet" }, name),
      element("dd", { class: "figure" }, figure),
      element("dd", { class: "quiet" }, remark),
    ),
  );
  refill(byId("watch-figures", HTMLElement), cards);
}

/** @param {Run} run */
function showGenes({ genes, step_size }) {
  const items = Object.entries({ step_size, ...genes }).map(([key, value]) =>
    element("li", {}, `${key.replaceAll("_", " ")} `, element("b", {}, `${Number(value.toPrecision(3))}`)),
  );
  refill(byId("watch-genes", HTMLElement), items);
}

/** @param {string[]} messages */
function showWarnings(messages) {
  refill(
    warnings,
    messages.map((message) => element("li", {}, sentence(message))),
  );
}

/** @param {string} name */
function colourOf(name) {
  const place = runs.findIndex((run) => run.name === name);
  return place < 0 ? "var(--quiet)" : `var(--series-${place % COLOURS})`;
}

function showLegend() {
  const entries = names.toSorted().map((name) => {
    const [checked, disabled] = [name === chosen || overlays.has(name), name === chosen].map((on) => (on ? "" : null));
    const label = element(
      "label",
      {},
      element("input", { type: "checkbox", "data-key": name, checked, disabled }),
      name,
    );
    return checked === null ? label : styled(label, { "--series": colourOf(name), color: colourOf(name) });
  });
  refill(legend, names.length > 1 ? entries : []);
}

function showChart() {
  const key = /** @type {"generation" | "seconds" | "cpu_seconds"} */ (axisList.value);
  const series = runs.map(({ name, curve }) => ({
    colour: colourOf(name),
    label: name,
    points: curve.map((point) => ({ x: point[key], y: point.elo, low: point.elo_low, high: point.elo_high })),
  }));
  chart.paint(
    strengthChart(series, key === "generation" ? { label: short, cursor: pinned } : { label: span, steps: TIME_STEPS }),
  );
  const told = runs.map(({ name, curve }) => {
    const ends = [curve[0], curve.at(-1)].map(
      (point) => point && `${signed(point.elo)} at generation ${point.generation}`,
    );
    return curve.length ? `${name}: from ${ends.join(" to ")}.` : `${name}: no rating yet.`;
  });
  chart.host.setAttribute("aria-label", `Strength in Elo. ${told.join(" ")}`);
}

function showGeneration() {
  sliders.forEach((one) => one.show(runs[0].saved, pinned));
  const who = { run: chosen, rules: runs[0].rules, generation: `${slider.generation}` };
  byId("watch-play", HTMLAnchorElement).href = `#play?${new URLSearchParams(who)}`;
  for (const format of ["crown", "onnx", "safetensors", "html", "mjs"]) {
    byId(`export-${format}`, HTMLAnchorElement).href = address("export", { ...who, format });
  }
}

/** @param {string} message Why the slider's generation can be neither shown, played nor downloaded. */
function showValuesError(message) {
  setText(valuesError, message);
  learned.classList.toggle("unreadable", message !== "");
  if (message) maps.forEach((map) => map.clear());
}

function followValues() {
  let shown = NaN;
  valuesDue = 0;
  valuing.repeat(SLIDING_MS, async (signal) => {
    if (shown === slider.generation || performance.now() < valuesDue) return;
    [shown, valuesDue] = [slider.generation, performance.now() + FOLLOWING_MS];
    const values = await get("values", { run: chosen, generation: shown }, signal);
    showValuesError("");
    maps.forEach((map) => map.show(values[map.piece], shown, values.rules));
  });
}
