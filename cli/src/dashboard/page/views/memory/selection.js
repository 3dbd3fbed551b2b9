// Choosing several rows, and acting on them at once. The chosen ids are kept in the address.

import { current, record } from "../../parts/address.js";
import { button } from "../../parts/controls.js";
import { el, fill } from "../../parts/dom.js";
import { number } from "../../parts/words.js";

/** @typedef {import("./row.js").MemoryRow} MemoryRow */

/** Each mark's button, and the memories that it would change. @type {[string, Mark, (memory: Memory) => boolean][]} */
const MARKERS = [
  ["Pin", "pinned", (memory) => !memory.pinned && !memory.forgotten && !memory.mirrored],
  ["Unpin", "unpinned", (memory) => memory.pinned && !memory.forgotten],
  ["Forget", "forgotten", (memory) => !memory.forgotten],
  ["Restore", "restored", (memory) => memory.forgotten],
];

export class Selection {
  #all = el("input", { type: "checkbox", ariaLabel: "Select all shown", oninput: () => this.#setAll(this.#all.checked) });
  #buttons = el("span", "row");
  element = el("div", { className: "row", role: "toolbar", ariaLabel: "Selection" }, this.#all, this.#buttons);
  /** @type {{row: MemoryRow, box: HTMLInputElement}[]} */
  #entries = [];
  #actions;

  /** @param {import("./actions.js").MemoryActions} actions */
  constructor(actions) {
    this.#actions = actions;
  }

  /** For a list that begins anew. */
  reset() {
    this.#entries = [];
    this.#showButtons();
  }

  /** Gives the row with its checkbox. @param {MemoryRow} row */
  add(row) {
    const { id } = row.memory;
    const checked = current().params.get("selected")?.split(",").includes(id) ?? false;
    const box = el("input", { type: "checkbox", ariaLabel: `Select ${id}`, checked });
    box.addEventListener("input", () => this.refresh());
    this.#entries.push({ row, box });
    if (box.checked || this.#all.checked) queueMicrotask(() => this.#showButtons());
    return el("li", "selectable", box, row.element);
  }

  refresh() {
    if (!this.element.isConnected) return;
    this.#entries = this.#entries.filter(({ box }) => box.isConnected);
    record({ selected: this.#chosen().map(({ id }) => id).join(",") });
    this.#showButtons();
  }

  /** @param {boolean} isChosen */
  #setAll(isChosen) {
    for (const { box } of this.#entries) box.checked = isChosen;
    this.refresh();
  }

  #chosen() {
    return this.#entries.filter(({ box }) => box.checked).map(({ row }) => row.memory);
  }

  #showButtons() {
    const chosen = this.#chosen();
    this.#all.checked = chosen.length > 0 && chosen.length === this.#entries.length;
    this.#all.indeterminate = chosen.length > 0 && !this.#all.checked;
    if (chosen.length === 0) return fill(this.#buttons);

    const markers = MARKERS.map(([label, mark, wouldChange]) => {
      const ids = chosen.filter(wouldChange).map(({ id }) => id);
      return ids.length > 0 && button(label, () => this.#actions.mark(ids, mark), "small");
    });
    const erase = button("Erase", () => this.#actions.purge(chosen.map(({ id }) => id)), "small danger");
    fill(this.#buttons, el("strong", "", `${number(chosen.length)} selected`), ...markers, erase);
  }
}
