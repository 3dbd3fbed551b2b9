// Changing memories, one or several, and bringing their rows up to date.

import { post } from "../../parts/api.js";
import { button } from "../../parts/controls.js";
import { ask } from "../../parts/dialog.js";
import { el } from "../../parts/dom.js";
import { announceErasure, announceWithWarnings } from "../../parts/messages.js";
import { countedMemories } from "../../parts/words.js";

/** @typedef {{element: HTMLElement, memory: Memory, show(memory: Memory): void}} Row */

/** @type {Record<Mark, {done: string, opposite: Mark}>} */
const MARKS = {
  forgotten: { done: "Forgot", opposite: "restored" },
  restored: { done: "Restored", opposite: "forgotten" },
  pinned: { done: "Pinned", opposite: "unpinned" },
  unpinned: { done: "Unpinned", opposite: "pinned" },
};

/**
 * @typedef {object} List
 * @property {(wereAllShown: boolean) => unknown} afterChange
 * @property {(row: HTMLElement) => void} removeErased
 */

export class MemoryActions {
  /** An Undo may outlive the view in which it was offered. @type {MemoryActions} */
  static #ofLatestView;
  /** A memory has several rows where it is in several pairs. @type {Map<Element, Row>} */
  #rows = new Map();
  #list;

  /** @param {List} list */
  constructor(list) {
    this.#list = list;
    MemoryActions.#ofLatestView = this;
  }

  /** @param {Row} row */
  register(row) {
    this.#rows.set(row.element, row);
  }

  /** @param {string} id */
  shows(id) {
    return this.#rowsOf(id).length > 0;
  }

  /** @param {Memory[]} memories */
  async #show(memories) {
    for (const memory of memories) this.#rowsOf(memory.id).forEach((row) => row.show(memory));
    await this.#list.afterChange(memories.every(({ id }) => this.shows(id)));
  }

  /** @param {Posts["memories/edit"]} answer */
  async showEdit({ memory, warnings }) {
    announceWithWarnings(`Saved \`${memory.id}\`.`, warnings);
    await this.#show([memory]);
  }

  /** @param {string[]} ids @param {Mark} mark */
  async mark(ids, mark) {
    const { memories, changed, warnings } = await post("memories/mark", { ids, mark });
    const { done, opposite } = MARKS[mark];
    if (changed.length > 0) {
      const undo = button("Undo", () => MemoryActions.#ofLatestView.mark(changed, opposite), "small");
      announceWithWarnings(`${done} ${named(changed)}.`, warnings, undo);
    } else {
      announceWithWarnings(`${named(ids)} had been ${mark} already.`, warnings);
    }
    await this.#show(memories);
  }

  /** @param {string[]} ids */
  async purge(ids) {
    const question = { title: `Erase ${countedMemories(ids.length)} for good?`, yes: "Erase" };
    const loss = "The text and its history go from the store and from Signet's files. This cannot be undone.";
    if (!(await ask(question, el("p", "soft", loss)))) return;
    announceErasure(await post("memories/purge", { ids }));
    for (const row of ids.flatMap((id) => this.#rowsOf(id))) this.#list.removeErased(row.element);
    await this.#list.afterChange(true);
  }

  /** @param {string} id */
  #rowsOf(id) {
    for (const element of this.#rows.keys()) {
      if (!element.isConnected) this.#rows.delete(element);
    }
    return [...this.#rows.values()].filter((row) => row.memory.id === id);
  }
}

/** @param {string[]} ids */
const named = (ids) => (ids.length === 1 ? `\`${ids[0]}\`` : countedMemories(ids.length));
