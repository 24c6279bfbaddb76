// The rule sets that the server knows, and the one that is chosen in the header.

import { element } from "./dom.js";

/** @import { About } from "./types.js" */

/** An exported page has one rule set, and so no list. */
const list = document.querySelector("header select") ?? element("select");

/** @type {About["rule_sets"]} */
let known = [];

/** @param {About} about */
export function startRules(about) {
  known = about.rule_sets;
  list.append(...known.map(({ name, title }) => element("option", { value: name }, title)));
  showRules(about.rules);
}

/** @type {(name?: string | null) => About["rule_sets"][number]} What names none is English, which comes first. */
export const rulesNamed = (name) => known.find((rules) => rules.name === name) ?? known[0];

export const chosenRules = () => rulesNamed(/** @type {HTMLSelectElement} */ (list).value);

/** @param {string} name Those of the game on the board. */
export function showRules(name) {
  Object.assign(list, { value: name });
}

/**
 * @param {HTMLElement} section
 * @param {() => void} action It is called when the person chooses other rules while `section` is shown.
 */
export function onRulesChosen(section, action) {
  list.addEventListener("change", () => section.hidden || action());
}
