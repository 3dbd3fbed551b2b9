// What someone else has saved meanwhile, shown beside the user's own text so that the two can be merged.

import { button, textPane } from "./controls.js";
import { el, fill } from "./dom.js";

/**
 * @param {object} sides
 * @param {string} sides.theirs
 * @param {() => string} sides.mine
 * @param {() => unknown} sides.saveMine
 * @param {() => unknown} sides.takeTheirs
 * @returns {{element: HTMLElement, compare: () => void}} `compare` marks the lines anew.
 */
export function conflict({ theirs, mine, saveMine, takeTheirs }) {
  const pane = textPane("Their text");
  function compare() {
    const ownLines = new Set(mine().split("\n"));
    const lines = theirs.split("\n").map((line) => (ownLines.has(line) ? `${line}\n` : el("mark", "", `${line}\n`)));
    fill(pane);
    for (const line of lines) pane.append(line);
  }
  compare();

  const advice = "This is what is saved now. The marked lines are not in your text: copy over any that you want to keep.";
  const choices = el("div", "row", button("Save mine over it", saveMine), button("Discard mine", takeTheirs));
  const element = el("section", "card conflict", el("h2", "", "Changed meanwhile"), el("p", "soft", advice), choices, pane);
  return { element, compare };
}
