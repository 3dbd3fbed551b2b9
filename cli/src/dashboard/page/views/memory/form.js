// The fields of a memory, for a new one or for an edit, and saving them.

import { get, post } from "../../parts/api.js";
import { Original } from "../../parts/conflict.js";
import { button, field, select, submitButton } from "../../parts/controls.js";
import { el } from "../../parts/dom.js";
import { Draft, mayDiscard } from "../../parts/drafts.js";

/**
 * @typedef {object} Listeners
 * @property {(answer: Posts["memories/add"] | Posts["memories/edit"]) => unknown} saved
 * @property {(stored?: Memory) => void} closed It is given the memory if the form knows it better than the list does.
 */

/** Where a memory can belong. @param {Overview} overview */
export const scopes = ({ projects }) => [{ id: "global", title: "Global" }, ...projects];

export class MemoryForm {
  #draft;
  /** A new memory has none stored. @type {Original<Memory | undefined>} */
  #original;
  #listeners;

  /** @param {Overview} overview @param {Memory | {project: string}} memory @param {Listeners} listeners */
  constructor(overview, memory, listeners) {
    const [stored, values] = ["id" in memory ? memory : undefined, valuesOf(memory)];
    const controls = {
      content: el("textarea", { className: "growing", value: values.content, required: true }),
      project: select(scopes(overview)),
      type: el("input", { value: values.type, placeholder: "fact", spellcheck: false }),
      tags: el("input", { value: values.tags, placeholder: "Separated by commas", spellcheck: false }),
      importance: el("input", { type: "number", min: "0", max: "1", step: "any", value: values.importance, placeholder: "0.7" }),
    };
    const { content, project, type, tags, importance } = controls;
    project.value = values.project;
    importance.required = Boolean(stored);
    const saveButton = submitButton("Save", () => this.#save());
    const cancelButton = button("Cancel", async () => (await mayDiscard(this.element)) && listeners.closed());
    /** @type {HTMLFormElement} */
    this.element = el(
      "form",
      "stack",
      field("Content", content),
      el("div", "fields", field("Belongs to", project), field("Type", type), field("Tags", tags), field("Importance", importance)),
      el("div", "row", saveButton, cancelButton),
    );
    this.#listeners = listeners;
    this.#draft = new Draft(this.element, controls, saveButton);
    this.#original = new Original(stored, {
      fetchChanged,
      theirs: (now) => now?.content ?? "",
      mine: () => content.value,
      remark: (now) => Boolean(now?.forgotten) && "It has been forgotten, and saving restores it.",
      show: (conflict) => this.element.append(conflict),
      takeTheirs: listeners.closed,
    });
    content.addEventListener("input", () => this.#original.compare());
  }

  focus() {
    this.#draft.controls.content.focus();
    this.element.scrollIntoView({ block: "nearest" });
  }

  async #save() {
    const [sent, changes] = [this.#draft.values(), this.#draft.changes()];
    /** @type {(stored: Memory | undefined) => Promise<Parameters<Listeners["saved"]>[0]>} */
    const send = (stored) => (stored ? edit(stored, asFields(changes)) : post("memories/add", asFields(sent)));
    const answer = await this.#original.save(send);
    this.#draft.settle(sent, valuesOf(answer.memory));
    // What the user has typed meanwhile amends the memory that they added, but not one that was there before.
    const wasThereBefore = "is_new" in answer && !answer.is_new;
    if (!wasThereBefore) this.#original.settle(answer.memory);
    if (!this.#draft.isUnsaved()) this.#listeners.closed(answer.memory);
    await this.#listeners.saved(answer);
  }
}

/** @param {Partial<Memory>} memory */
const valuesOf = ({ content = "", project = "global", type = "", tags = [], importance }) => ({
  content,
  project,
  type,
  tags: tags.join(", "),
  importance: String(importance ?? ""),
});

/** @param {Partial<ReturnType<typeof valuesOf>>} values */
const asFields = ({ importance, ...texts }) => ({ ...texts, importance: importance ? Number(importance) : null });

/** @param {Memory} stored @param {object} fields */
async function edit({ id, version, forgotten }, fields) {
  if (!forgotten) return post("memories/edit", { id, version, fields });
  const { memories } = await post("memories/mark", { ids: [id], mark: "restored" });
  return post("memories/edit", { id, version: memories[0].version, fields });
}

/** @param {Memory | undefined} stored */
async function fetchChanged(stored) {
  if (!stored) return undefined;
  const { memory: now } = await get("memory", { id: stored.id });
  return now.version === stored.version ? undefined : now;
}
