// One agent being made or edited, with a preview of the prompt that a dispatch gives it.

import { get, post } from "../../parts/api.js";
import { Original } from "../../parts/conflict.js";
import { button, card, field, select, submitButton, textPane } from "../../parts/controls.js";
import { ask } from "../../parts/dialog.js";
import { el, fill } from "../../parts/dom.js";
import { Draft } from "../../parts/drafts.js";
import { PAUSE_IN_TYPING_MS, refresher } from "../../parts/latest.js";
import { announce, announceWithWarnings } from "../../parts/messages.js";

/** @typedef {{saved(agent: Agent): unknown, removed(): unknown, discarded(): unknown}} Listeners */

export class AgentForm {
  #title = el("h2");
  #removeButton = button("Remove", () => this.#remove(), "danger");
  /** A new agent has none stored. @type {Original<Agent | undefined>} */
  #original;
  #listeners;
  #draft;

  /** @param {Overview} overview @param {Agent | undefined} agent @param {Listeners} listeners */
  constructor(overview, agent, listeners) {
    const values = valuesOf(agent);
    const controls = {
      name: el("input", { value: values.name, required: true, spellcheck: false }),
      harness: select(overview.harnesses),
      model: el("input", { value: values.model, placeholder: "Its default", spellcheck: false }),
      type: el("input", { value: values.type, placeholder: "None", spellcheck: false }),
      description: el("textarea", { value: values.description, rows: 2, placeholder: "What it is good for" }),
      appendix: el("textarea", { value: values.appendix, rows: 6, placeholder: "Text that follows each of its tasks" }),
    };
    if (agent) controls.harness.value = agent.harness;
    const { name, harness, model, type, description, appendix } = controls;
    const saveButton = submitButton("Save", () => this.#save());
    const form = el(
      "form",
      "card",
      el("div", "row apart", this.#title, el("div", "row", this.#removeButton, saveButton)),
      el("div", "fields", field("Name", name), field("Harness", harness), field("Model", model), field("Type", type)),
      field("Description", description),
      field("Appendix", appendix),
    );
    this.element = el("div", "stack", form, promptPreview(overview, appendix));
    this.#original = new Original(agent, {
      fetchChanged,
      theirs: (now) => asText(valuesOf(now)),
      mine: () => asText(this.#draft.values()),
      show: (conflict) => form.before(conflict),
      takeTheirs: listeners.discarded,
    });
    form.addEventListener("input", () => this.#original.compare());
    this.#listeners = listeners;
    this.#draft = new Draft(this.element, controls, saveButton);
    this.#settle(agent);
  }

  focus() {
    this.#draft.controls.name.focus();
  }

  /** @param {Agent | undefined} agent */
  #settle(agent) {
    this.#original.settle(agent);
    fill(this.#title, agent?.name ?? "New agent");
    this.#removeButton.hidden = !agent;
    const { name } = this.#draft.controls;
    name.toggleAttribute("readonly", Boolean(agent));
    if (agent) name.value = agent.name;
  }

  async #save() {
    const [sent, changes] = [this.#draft.values(), this.#draft.changes()];
    const agent = await this.#original.save((loaded) => post("agents/save", { name: sent.name, fields: loaded ? changes : sent, loaded }));
    this.#draft.settle(sent, valuesOf(agent));
    this.#settle(agent);
    await this.#listeners.saved(agent);
    announce([`Saved the agent \`${agent.name}\`.`]);
  }

  async #remove() {
    const name = this.#original.stored?.name;
    const question = { title: `Remove the agent ${name}?`, yes: "Remove" };
    if (!(await ask(question, el("p", "soft", "Its description and appendix are lost. Its sessions stay.")))) return;
    const warnings = await post("agents/remove", { name });
    await this.#listeners.removed();
    announceWithWarnings(`Removed the agent \`${name}\`.`, warnings);
  }
}

/** @param {Agent | undefined} stored */
async function fetchChanged(stored) {
  const now = (await get("agents")).find(({ name }) => name === stored?.name);
  return JSON.stringify(now) === JSON.stringify(stored) ? undefined : now;
}

/** @type {(agent: Agent | undefined) => Record<keyof Agent, string>} */
const valuesOf = (agent) => ({
  name: agent?.name ?? "",
  harness: agent?.harness ?? "",
  model: agent?.model ?? "",
  type: agent?.type ?? "",
  description: agent?.description ?? "",
  appendix: agent?.appendix ?? "",
});

/** @type {(values: Record<keyof Agent, string>) => string} */
const asText = ({ harness, model, type, description, appendix }) =>
  [`Harness: ${harness}`, `Model: ${model}`, `Type: ${type}`, "Description:", description, "Appendix:", appendix].join("\n");

/** @type {(overview: Overview, appendix: HTMLTextAreaElement) => HTMLElement} */
function promptPreview({ skills }, appendix) {
  const skill = select([{ id: "", title: "A task in words" }, ...skills.map((id) => ({ id, title: `The skill ${id}` }))]);
  const [result, pane] = [el("div"), textPane("Dispatch prompt")];
  const askForPrompt = () => post("agents/preview", { appendix: appendix.value, skill: skill.value || null });
  const refresh = refresher(result, askForPrompt, (prompt) => {
    fill(pane, prompt);
    fill(result, pane);
  });
  skill.addEventListener("input", () => refresh());
  appendix.addEventListener("input", () => refresh(PAUSE_IN_TYPING_MS));
  refresh();
  return card(el("h2", "", "Dispatch prompt"), field("For", skill), result);
}
