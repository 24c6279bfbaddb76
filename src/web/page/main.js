// Shows the section that the address names.

import { get, heartbeat } from "./api.js";
import { byId } from "./dom.js";
import * as play from "./play.js";
import * as practice from "./practice.js";
import * as review from "./review.js";
import { startRules } from "./rules.js";
import * as tournaments from "./tournaments.js";
import * as watch from "./watch.js";

/** @import { About } from "./types.js" */
/** @typedef {{start: (about: About) => void, enter: (params: URLSearchParams) => void, leave: () => void}} Section */

/** @type {Map<string, Section>} */
const SECTIONS = new Map(Object.entries({ play, watch, review, practice, tournaments }));

/** Unhides the section that the address names, and returns it with its query. */
function reveal() {
  const [asked, ...query] = location.hash.slice(1).split("?");
  const current = SECTIONS.has(asked) ? asked : "play";
  // Runs and tournaments have their own rules.
  byId("rules", HTMLElement).hidden = ["watch", "tournaments"].includes(current);
  for (const name of SECTIONS.keys()) {
    const link = document.querySelector(`nav [href="#${name}"]`);
    byId(`${name}-view`, HTMLElement).hidden = name !== current;
    link?.removeAttribute("aria-current");
    if (name !== current) continue;
    link?.setAttribute("aria-current", "page");
    document.title = `${link?.textContent} · Crownhead`;
  }
  return { current, params: new URLSearchParams(query.join("?")) };
}

function route() {
  const { current, params } = reveal();
  SECTIONS.forEach((section, name) => name === current || section.leave());
  SECTIONS.get(current)?.enter(params);
}

// Until the server has answered, the page is drawn but takes no input.
reveal();
addEventListener("hashchange", reveal);
const about = await get("about");
startRules(about);
SECTIONS.forEach((section) => section.start(about));
removeEventListener("hashchange", reveal);
addEventListener("hashchange", route);
byId("sections", HTMLElement).inert = false;
route();
heartbeat();
