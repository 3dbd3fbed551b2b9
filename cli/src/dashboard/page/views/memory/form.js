// The fields of a memory, for a new one or for an edit.

import { button, field, select, submitButton } from "../../parts/controls.js";
import { el } from "../../parts/dom.js";
import { Draft, mayDiscard } from "../../parts/drafts.js";

/** Where a memory can belong. @param {Overview} overview */
export const scopes = ({ projects }) => [{ id: "global", title: "Global" }, ...projects];

export class MemoryForm {
  #draft;
  #isNew;
  /** The values of the save that is under way. */
  #sent;

  /**
   * @param {Overview} overview
   * @param {Partial<Memory>} memory
   * @param {{save(fields: object): unknown, cancel(): void}} listeners
   */
  constructor(overview, memory, { save, cancel }) {
    const controls = {
      content: el("textarea", { className: "growing", value: memory.content ?? "", required: true }),
      project: select(scopes(overview)),
      type: el("input", { value: memory.type ?? "", placeholder: "fact", spellcheck: false }),
      tags: el("input", { value: memory.tags?.join(", ") ?? "", placeholder: "Separated by commas", spellcheck: false }),
      importance: el("input", { type: "number", min: "0", max: "1", step: "any", value: String(memory.importance ?? ""), placeholder: "0.7" }),
    };
    const { content, project, type, tags, importance } = controls;
    project.value = memory.project ?? "global";
    const saveButton = submitButton("Save", () => save(this.fields()));
    const cancelButton = button("Cancel", async () => (await mayDiscard(this.element)) && cancel());
    /** @type {HTMLFormElement} */
    this.element = el(
      "form",
      "stack",
      field("Content", content),
      el("div", "fields", field("Belongs to", project), field("Type", type), field("Tags", tags), field("Importance", importance)),
      el("div", "row", saveButton, cancelButton),
    );
    this.#isNew = !memory.id;
    this.#draft = new Draft(this.element, controls, saveButton);
    this.#sent = this.#draft.values();
  }

  get content() {
    return this.#draft.controls.content.value;
  }

  focus() {
    this.#draft.controls.content.focus();
    this.element.scrollIntoView({ block: "nearest" });
  }

  /** What a save sends. */
  fields() {
    this.#sent = this.#draft.values();
    const { importance, ...texts } = this.#isNew ? this.#sent : this.#draft.changes();
    return { ...texts, importance: importance ? Number(importance) : null };
  }

  /** Notes that the save has succeeded. Gives false if the user has typed on since, so that the form must stay. */
  settle() {
    this.#draft.saved = this.#sent;
    return !this.#draft.isUnsaved();
  }
}
