// Where the Review section's games come from: text or a file that is typed, pasted, dropped or chosen.

import { byId, onPress, setText } from "./dom.js";
import { count } from "./format.js";

const [section, error] = ["review-view", "review-error"].map((id) => byId(id, HTMLElement));
const text = byId("review-text", HTMLTextAreaElement);
const chooser = byId("review-file", HTMLInputElement);

/** @param {string} message An empty one clears the last. */
export function showError(message) {
  setText(error, message);
  if (message) error.scrollIntoView({ block: "nearest" });
}

export function foldSource() {
  byId("review-source", HTMLDetailsElement).open = false;
}

/**
 * @param {number} largest The most bytes that the server takes.
 * @param {(bytes: Uint8Array<ArrayBuffer>) => void} onFile It gets bytes, so that the server can tell the encoding.
 */
export function listenForFiles(largest, onFile) {
  /** @param {Blob} file */
  async function read(file) {
    if (file.size > largest) return showError(`That is ${count(file.size)} bytes, and the limit is ${count(largest)}.`);
    const bytes = await file.arrayBuffer().catch(() => null);
    if (bytes) onFile(new Uint8Array(bytes));
    else showError("That cannot be read. Is it a folder?");
  }
  onPress("review-open", () => read(new Blob([text.value])));
  onPress("review-choose", () => chooser.click());
  chooser.addEventListener("change", async () => {
    if (chooser.files?.[0]) await read(chooser.files[0]);
    chooser.value = "";
  });
  addEventListener("paste", ({ target, clipboardData }) => {
    const isTyping = target instanceof Element && target.matches("textarea, [type=search]");
    if (section.hidden || isTyping || !clipboardData) return;
    read(clipboardData.files[0] ?? new Blob([clipboardData.getData("text")]));
  });
  listenForDrops(read);
}

/**
 * A file is taken in any section, where the browser would otherwise leave the page to show it.
 * @param {(file: Blob) => void} onDrop
 */
function listenForDrops(onDrop) {
  addEventListener("dragover", (event) => {
    if (section.hidden && !event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  addEventListener("dragleave", () => document.body.classList.remove("dropping"));
  addEventListener("drop", (event) => {
    event.preventDefault();
    document.body.classList.remove("dropping");
    const file = event.dataTransfer?.files[0] ?? new Blob([event.dataTransfer?.getData("text") ?? ""]);
    if (!section.hidden) return onDrop(file);
    addEventListener("hashchange", () => onDrop(file), { once: true });
    location.hash = "review";
  });
}
