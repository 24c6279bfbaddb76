// Shows the section that the address names.

import { get, keepInTouch } from "./api.js";
import { byId } from "./dom.js";
import * as play from "./play.js";
import * as review from "./review.js";
import * as tournaments from "./tournaments.js";
import * as watch from "./watch.js";

/** @import { About } from "./types.js" */
/** @typedef {{start: (about: About) => void, enter: (wishes: URLSearchParams) => void, leave: () => void}} Section */

/** @type {Map<string, Section>} */
const SECTIONS = new Map(Object.entries({ play, watch, review, tournaments }));

function route() {
  const [asked, query] = location.hash.slice(1).split("?");
  const current = SECTIONS.has(asked) ? asked : "play";
  for (const [name, section] of SECTIONS) {
    const link = document.querySelector(`nav [href="#${name}"]`);
    byId(`${name}-view`, HTMLElement).hidden = name !== current;
    link?.removeAttribute("aria-current");
    if (name !== current) {
      section.leave();
    } else {
      link?.setAttribute("aria-current", "page");
      document.title = `${link?.textContent} · Crownhead`;
    }
  }
  SECTIONS.get(current)?.enter(new URLSearchParams(query));
}

const about = await get("about");
SECTIONS.forEach((section) => section.start(about));
addEventListener("hashchange", route);
route();
keepInTouch();
