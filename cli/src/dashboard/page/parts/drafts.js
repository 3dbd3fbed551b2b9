// What the user has typed and not saved. Nothing discards it without asking, and Ctrl-S saves it.

import { ask } from "./dialog.js";
import { el } from "./dom.js";

/** @type {Set<Draft<any>>} */
const drafts = new Set();

/** @template {string} Name */
export class Draft {
  /**
   * @param {HTMLElement} element The draft counts for as long as this is on the page.
   * @param {Record<Name, Control>} controls
   * @param {HTMLButtonElement} saveButton
   */
  constructor(element, controls, saveButton) {
    this.element = element;
    this.controls = controls;
    this.saveButton = saveButton;
    /** The values that are stored. */
    this.saved = this.values();
    forgetClosed();
    drafts.add(this);
  }

  values() {
    const entries = Object.entries(this.controls).map(([name, control]) => [name, control.value]);
    return /** @type {Record<Name, string>} */ (Object.fromEntries(entries));
  }

  /** A control may alter a text, as by its line ends, so a save sends only what the user changed. */
  changes() {
    const entries = Object.entries(this.values()).filter(([name, value]) => value !== this.saved[/** @type {Name} */ (name)]);
    return /** @type {Partial<Record<Name, string>>} */ (Object.fromEntries(entries));
  }

  isUnsaved() {
    return Object.keys(this.changes()).length > 0;
  }

  /**
   * Notes that `sent` was saved. A control that the user has left alone takes what is stored, which may be someone else's change.
   * @param {Record<Name, string>} sent
   * @param {Record<Name, string>} stored
   */
  settle(sent, stored) {
    for (const name of /** @type {Name[]} */ (Object.keys(this.controls))) {
      const control = this.controls[name];
      const isLeftAlone = sent[name] === this.saved[name] && control.value === sent[name];
      if (isLeftAlone) control.value = stored[name];
      this.saved[name] = isLeftAlone ? control.value : sent[name];
    }
  }
}

function forgetClosed() {
  for (const draft of drafts) {
    if (!draft.element.isConnected) drafts.delete(draft);
  }
}

/** @param {Node} within */
const unsaved = (within) => [...drafts].filter((draft) => within.contains(draft.element) && draft.isUnsaved());

export const hasUnsaved = () => unsaved(document).length > 0;

/** @param {Node} within */
export async function mayDiscard(within = document) {
  if (unsaved(within).length === 0) return true;
  const question = { title: "Discard your unsaved changes?", yes: "Discard", no: "Keep editing" };
  return ask(question, el("p", "soft", "What you have typed has not been saved, and cannot be brought back."));
}

addEventListener("beforeunload", (event) => {
  if (hasUnsaved()) event.preventDefault();
});

addEventListener("keydown", (event) => {
  if (event.key.toLowerCase() !== "s" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  if (document.querySelector("dialog")) return;
  const all = unsaved(document);
  const focused = all.find((draft) => draft.element.contains(document.activeElement));
  (focused ?? all.at(-1))?.saveButton.click();
});
