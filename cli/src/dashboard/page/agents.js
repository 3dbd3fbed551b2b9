// The agents that tasks can be dispatched to.

import { get, post } from "./api.js";
import { Notice, badge, button, edits, el, empty, field, fill, heading, live, mayDiscard } from "./dom.js";
import { press, select, textPane } from "./dom.js";

/**
 * @typedef {object} Agent
 * @property {string} name
 * @property {string} harness
 * @property {string | null} model
 * @property {string | null} type
 * @property {string} description
 * @property {string} appendix
 */

/** @type {(overview: import("./api.js").Overview) => Promise<HTMLElement[]>} */
export async function agents(overview) {
  const [list, detail, outcome] = [el("div"), el("div", "stack"), new Notice()];

  /** @param {Agent} [agent] */
  const open = (agent) => {
    outcome.show("");
    fill(detail, ...form(overview, agent, outcome, refresh));
  };

  /** @param {string} [chosen] */
  async function refresh(chosen) {
    /** @type {Agent[]} */
    const all = await get("agents");
    const item = (/** @type {Agent} */ agent) => {
      const choice = button(null, () => mayDiscard() && [press(list, choice), open(agent)], "choice");
      const name = el("span", "row", el("strong", "", agent.name), badge(agent.harness), agent.type && badge(agent.type));
      fill(choice, name, el("span", "soft", agent.description));
      return choice;
    };
    const none = empty("No agents yet", "An agent is a harness, a model and some guidance that you can hand a task to.");
    fill(list, ...all.map(item), all.length === 0 && none);
    const at = Math.max(0, all.findIndex(({ name }) => name === chosen));
    press(list, list.children[at]);
    open(all[at]);
  }

  await refresh();
  const add = button("New agent", () => mayDiscard() && [press(list), open(), detail.querySelector("input")?.focus()], "small");
  return [
    heading("Agents", "Specialists that you, or your lead agent, can hand a task to with signet dispatch."),
    el("div", "split narrow-first", el("section", "card", el("div", "row apart", el("h2", "", "All agents"), add), list), detail),
  ];
}

/**
 * @param {import("./api.js").Overview} overview
 * @param {Agent | undefined} loaded
 * @param {Notice} outcome
 * @param {(chosen?: string) => Promise<void>} refresh
 * @returns {HTMLElement[]}
 */
function form(overview, loaded, outcome, refresh) {
  const controls = {
    name: el("input", { required: true, readOnly: Boolean(loaded), spellcheck: false }),
    harness: select(overview.harnesses.map(({ id, title }) => [id, title])),
    model: el("input", { placeholder: "Its default", spellcheck: false }),
    type: el("input", { placeholder: "None", spellcheck: false }),
    description: el("input", { placeholder: "What it is good for" }),
    appendix: el("textarea", { rows: 6, placeholder: "Plain text that follows each of its tasks" }),
  };
  for (const [name, control] of Object.entries(controls)) control.value = loaded?.[name] ?? control.value;
  const fields = () => Object.fromEntries(Object.entries(controls).map(([name, { value }]) => [name, value]));
  const atFirst = JSON.stringify(fields());
  edits.unsaved = () => JSON.stringify(fields()) !== atFirst;

  const skill = select([["", "A task in words"], ...overview.skills.map((name) => [name, `The skill ${name}`])]);
  const [faults, prompt] = [new Notice(), textPane("Dispatch prompt")];
  const ask = () => post("agents/preview", { appendix: controls.appendix.value, skill: skill.value || null });
  const preview = live(ask, (text) => fill(prompt, text), faults);
  skill.addEventListener("input", () => preview(0));
  controls.appendix.addEventListener("input", () => preview());
  preview(0);

  /** @param {SubmitEvent} event */
  const onsubmit = (event) => {
    event.preventDefault();
    const name = controls.name.value;
    outcome.attempt(() => post("agents/save", { name, fields: fields(), loaded }).then(() => refresh(name)), "Saved.");
  };
  const remove = () =>
    confirm(`Remove ${loaded?.name}?`) && outcome.attempt(() => post("agents/remove", fields()).then(() => refresh()), "Removed.");
  const short = [["Name", "name"], ["Harness", "harness"], ["Model", "model"], ["Type", "type"]];
  return [
    el(
      "form",
      { className: "card", onsubmit },
      el("h2", "", loaded?.name ?? "New agent"),
      el("div", "fields", ...short.map(([label, name]) => field(label, controls[name]))),
      field("Description", controls.description),
      field("Appendix", controls.appendix),
      el("div", "row", el("button", "primary", "Save"), loaded && button("Remove", remove, "danger")),
      outcome.element,
    ),
    el("section", "card", el("h2", "", "Dispatch prompt"), field("For", skill), faults.element, prompt),
  ];
}
