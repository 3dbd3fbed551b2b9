// Editing the system prompt, the persona and the identity files, with the result beside them.

import { get, post } from "./api.js";
import { showText } from "./briefing.js";
import { Notice, button, edits, el, fill, heading, live, mayDiscard, press, textPane, withCode } from "./dom.js";

const VARIABLES = "`{{model}}`, `{{harness}}`, `{{cwd}}`, `{{project}}`, `{{agent}}`, `{{workspace}}` and `{{date}}`";

/** Each source's label, the section that it fills, and what it is for. */
const SOURCES = {
  system: ["System prompt", "system", `Opens the briefing. \`{{tools}}\` lists the tools; ${VARIABLES} work too.`],
  persona: ["Persona", "persona", `One line after the system prompt, kept in \`agent.yaml\`. It may use ${VARIABLES}.`],
  "SOUL.md": ["SOUL.md", "soul", "The character, tone and values of your agent."],
  "IDENTITY.md": ["IDENTITY.md", "identity", "The name and role of your agent."],
  "USER.md": ["USER.md", "user", "Who you are, and how you like to work. Guests never see it."],
  "AGENTS.md": ["AGENTS.md", "", "How your agents should work. It reaches each harness beside the briefing, not in it."],
};

/** @typedef {{text: string, version: string, built_in: string | null}} Loaded */

/** @type {() => Promise<HTMLElement[]>} */
export async function editor() {
  /** @type {keyof SOURCES} */
  let source = "system";
  /** @type {Loaded} */
  let loaded = { text: "", version: "", built_in: null };
  const [outcome, faults] = [new Notice(), new Notice()];
  const [tabs, purpose, preview] = [el("div", "row"), el("p", "soft"), textPane("Preview")];
  const area = el("textarea", { rows: 20, spellcheck: false, oninput: () => changed() });
  const save = button("Save", () => outcome.attempt(store, "Saved. The next session gets it."), "primary");
  const reload = button("Reload", () => mayDiscard() && outcome.attempt(() => load(source)));
  const reset = button("Use the built-in prompt", () => {
    area.value = loaded.built_in ?? "";
    changed();
  });

  /** @param {import("./briefing.js").Preview} result */
  const show = (result) => {
    faults.show(result.faults.join("\n"), "bad");
    showText(preview, result, SOURCES[source][1]);
  };
  const refresh = live(() => post("preview", { draft: { source, text: area.value } }), show, faults);

  function changed() {
    outcome.show("");
    save.disabled = !edits.unsaved();
    reset.hidden = loaded.built_in === null || area.value === loaded.built_in;
    refresh();
  }

  /** @param {keyof SOURCES} name */
  async function load(name) {
    loaded = await get("source", { source: name });
    source = name;
    area.value = loaded.text;
    area.ariaLabel = SOURCES[name][0];
    fill(purpose, ...withCode(SOURCES[name][2]));
    press(tabs, tabs.children[Object.keys(SOURCES).indexOf(name)]);
    changed();
  }

  async function store() {
    loaded = await post("source", { source, text: area.value, version: loaded.version });
    area.value = loaded.text;
    changed();
  }

  const tab = ([name, [label]]) => button(label, () => mayDiscard() && outcome.attempt(() => load(name)));
  fill(tabs, ...Object.entries(SOURCES).map(tab));
  await outcome.attempt(() => load(source));
  edits.unsaved = () => area.value !== loaded.text;
  area.addEventListener("keydown", (event) => {
    if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    save.click();
  });

  const form = el("section", "card", purpose, area, faults.element, el("div", "row", save, reload, reset), outcome.element);
  return [
    heading("Editor", "Changes reach the next session in every harness, with no reinstall."),
    tabs,
    el("div", "split", form, el("section", "card", el("h2", "", "Preview"), preview)),
  ];
}
