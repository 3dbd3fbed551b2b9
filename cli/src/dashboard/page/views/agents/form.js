// One agent being made or edited, with a preview of the prompt that a dispatch gives it.

import { get, post } from "../../parts/api.js";
import { conflict } from "../../parts/conflict.js";
import { button, card, field, select, submitButton, textPane } from "../../parts/controls.js";
import { ask } from "../../parts/dialog.js";
import { el, fill } from "../../parts/dom.js";
import { Draft } from "../../parts/drafts.js";
import { PAUSE_IN_TYPING_MS, refresher } from "../../parts/latest.js";
import { announce } from "../../parts/messages.js";

/** @typedef {{saved(agent: Agent): unknown, removed(): unknown, discarded(): unknown}} Listeners */

export class AgentForm {
  #title = el("h2");
  #removeButton = button("Remove", () => this.#remove(), "danger");
  #conflict = el("div");
  /** As it is stored. A new one is not. @type {Agent | undefined} */
  #loaded;
  #listeners;
  #draft;

  /** @param {Overview} overview @param {Agent | undefined} agent @param {Listeners} listeners */
  constructor(overview, agent, listeners) {
    const controls = {
      name: el("input", { value: agent?.name ?? "", required: true, spellcheck: false }),
      harness: select(overview.harnesses),
      model: el("input", { value: agent?.model ?? "", placeholder: "Its default", spellcheck: false }),
      type: el("input", { value: agent?.type ?? "", placeholder: "None", spellcheck: false }),
      description: el("textarea", { value: agent?.description ?? "", rows: 2, placeholder: "What it is good for" }),
      appendix: el("textarea", { value: agent?.appendix ?? "", rows: 6, placeholder: "Text that follows each of its tasks" }),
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
    this.element = el("div", "stack", this.#conflict, form, promptPreview(overview, appendix));
    this.#listeners = listeners;
    this.#draft = new Draft(this.element, controls, saveButton);
    this.#settle(agent);
  }

  focus() {
    this.#draft.controls.name.focus();
  }

  /** @param {Agent | undefined} agent */
  #settle(agent) {
    this.#loaded = agent;
    fill(this.#title, agent?.name ?? "New agent");
    fill(this.#conflict);
    this.#removeButton.hidden = !agent;
    const { name } = this.#draft.controls;
    name.toggleAttribute("readonly", Boolean(agent));
    if (agent) name.value = agent.name;
  }

  async #save(loaded = this.#loaded) {
    const sent = this.#draft.values();
    const fields = loaded ? this.#draft.changes() : sent;
    const agent = await post("agents/save", { name: sent.name, fields, loaded }).catch(async (refusal) => {
      await this.#showAnyConflict();
      throw refusal;
    });
    this.#draft.saved = sent;
    this.#settle(agent);
    await this.#listeners.saved(agent);
    announce([`Saved the agent \`${agent.name}\`.`]);
  }

  async #showAnyConflict() {
    const now = (await get("agents")).find(({ name }) => name === this.#loaded?.name);
    if (!now || JSON.stringify(now) === JSON.stringify(this.#loaded)) return;
    const { element } = conflict({
      theirs: asText(now),
      mine: () => asText(this.#draft.values()),
      saveMine: () => this.#save(now),
      takeTheirs: this.#listeners.discarded,
    });
    fill(this.#conflict, element);
  }

  async #remove() {
    const name = this.#loaded?.name;
    const question = { title: `Remove the agent ${name}?`, yes: "Remove" };
    if (!(await ask(question, el("p", "soft", "Its description and appendix are lost. Its sessions stay.")))) return;
    await post("agents/remove", { name });
    await this.#listeners.removed();
    announce([`Removed the agent \`${name}\`.`]);
  }
}

/** @type {(agent: Agent) => string} */
const asText = ({ harness, model, type, description, appendix }) =>
  [`Harness: ${harness}`, `Model: ${model ?? ""}`, `Type: ${type ?? ""}`, "Description:", description, "Appendix:", appendix].join("\n");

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
