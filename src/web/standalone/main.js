// Starts the exported page, which has the Play section alone.

import { get } from "../page/api.js";
import { byId, setText } from "../page/dom.js";
import { count } from "../page/format.js";
import * as play from "../page/play.js";
import { startRules } from "../page/rules.js";
import { startCore } from "./connection.js";
import { generation, name, networks, ruleSet } from "./contents.js";

const title = `${name}, generation ${count(generation)}`;
document.title = `${title} · Crownhead`;
byId("subject", HTMLElement).textContent = title;
byId("game-title", HTMLElement).textContent = ruleSet.title;
document.body.classList.toggle("one-network", Object.keys(networks).length === 1);
byId("play-view", HTMLElement).hidden = false;

try {
  await startCore();
} catch (error) {
  setText(byId("connection", HTMLElement), "This browser cannot play, because it lacks WebAssembly with SIMD.");
  throw error;
}
const about = await get("about");
startRules(about);
play.start(about);
byId("sections", HTMLElement).inert = false;
play.enter(new URLSearchParams(location.hash.split("?")[1]));
