// Stored text, of which only the start is shown until the user asks for all.

import { button } from "./controls.js";
import { el } from "./dom.js";
import { counted } from "./words.js";

const MOST_CHARACTERS = 700;
const MOST_LINES = 8;

/** @type {(text: string) => HTMLElement} */
export function longText(text) {
  const lines = text.slice(0, MOST_CHARACTERS).split("\n").slice(0, MOST_LINES);
  const start = lines.join("\n").toWellFormed().replace(/\ufffd$/, "");
  if (start.length >= text.length - 1) return el("p", "prose", text);

  const prose = el("p", "prose");
  const toggle = button("", () => show(toggle.ariaExpanded === "false"), "link");
  /** @param {boolean} isWhole */
  function show(isWhole) {
    prose.textContent = isWhole ? text : `${start.trimEnd()}…`;
    prose.classList.toggle("whole", isWhole);
    toggle.textContent = isWhole ? "Show less" : `Show all ${counted([...text].length, "character")}`;
    toggle.ariaExpanded = String(isWhole);
  }
  show(false);
  return el("div", "", prose, toggle);
}
