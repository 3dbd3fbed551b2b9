// One source being edited: its text, its preview, and saving it.

import { get, post } from "../../parts/api.js";
import { showBriefing } from "../../parts/briefing-text.js";
import { Original } from "../../parts/conflict.js";
import { badge, button, card, notice, textPane } from "../../parts/controls.js";
import { ask } from "../../parts/dialog.js";
import { el, fill } from "../../parts/dom.js";
import { Draft, mayDiscard } from "../../parts/drafts.js";
import { PAUSE_IN_TYPING_MS, refresher } from "../../parts/latest.js";
import { announce } from "../../parts/messages.js";
import { withCode } from "../../parts/words.js";

/** @typedef {(typeof import("./sources.js").SOURCES)[number]} Source */

export class SourceForm {
  #area = el("textarea", { className: "tall", spellcheck: false, oninput: () => this.#changed() });
  #saveButton = button("Save", () => this.#save(), "primary");
  #builtInButton = button("Use the built-in prompt", () => this.#useBuiltIn());
  #state = el("span");
  #preview = el("section", "card");
  /** Holds the preview, or in its place a conflict. */
  #side = el("div", "", this.#preview);
  #source;
  /** @type {Original<Loaded>} */
  #original;
  #draft;
  #refreshPreview;

  /** @param {Source} source @param {Loaded} loaded */
  constructor(source, loaded) {
    this.#source = source;
    this.#original = new Original(loaded, {
      fetchChanged: async ({ version }) => {
        const now = await this.#fetch();
        return now.version === version ? undefined : now;
      },
      theirs: ({ text }) => text,
      mine: () => this.#area.value,
      show: (conflict) => fill(this.#side, conflict),
      takeTheirs: (now) => this.#show(now),
    });
    this.#area.ariaLabel = source.title;
    const actions = el("div", "row", this.#saveButton, button("Reload", () => this.#reload()), this.#builtInButton, this.#state);
    this.element = el("div", "split", card(actions, this.#area, el("p", "soft", ...withCode(source.purpose))), this.#side);
    this.#draft = new Draft(this.element, { text: this.#area }, this.#saveButton);
    const askForPreview = () => post("preview", { draft: { source: source.name, text: this.#area.value } });
    this.#refreshPreview = refresher(this.#preview, askForPreview, (preview) => this.#showPreview(preview));
    this.#show(loaded);
  }

  /** @param {Loaded} loaded */
  #show(loaded) {
    this.#area.value = loaded.text;
    this.#settle(loaded, this.#area.value);
  }

  /** Notes that `text` is what the file holds. @type {(loaded: Loaded, text: string) => void} */
  #settle(loaded, text) {
    this.#original.settle(loaded);
    this.#draft.saved = { text };
    fill(this.#side, this.#preview);
    this.#changed(0);
  }

  #changed(pause = PAUSE_IN_TYPING_MS) {
    const isUnsaved = this.#draft.isUnsaved();
    this.#saveButton.disabled = !isUnsaved;
    fill(this.#state, isUnsaved && badge("unsaved", "warn"));
    this.#builtInButton.hidden = [null, this.#area.value].includes(this.#original.stored.built_in);
    this.#original.compare();
    this.#refreshPreview(pause);
  }

  /** @param {Preview} preview */
  #showPreview(preview) {
    const pane = textPane("Preview");
    const remarks = [notice(preview.faults, "bad"), notice(preview.shortfalls, "warn")];
    fill(this.#preview, el("h2", "", "Preview"), ...remarks, !preview.blank && pane);
    showBriefing(pane, preview, this.#source.section);
  }

  #fetch() {
    return get("source", { source: this.#source.name });
  }

  async #save() {
    // The user may go on typing meanwhile, so the answer never replaces their text.
    const text = this.#area.value;
    const saved = await this.#original.save(({ version }) => post("source", { source: this.#source.name, text, version }));
    this.#settle(saved, text);
    const since = this.#draft.isUnsaved() ? ["What you have typed since is not saved yet."] : [];
    if (text.trim() === "" && saved.built_in !== null) {
      if (since.length === 0) this.#show(saved);
      announce(["The text was empty, so sessions get the built-in prompt again.", ...since]);
    } else if (saved.shortfalls.length > 0) {
      announce(["Saved, but not every session gets all of it.", ...saved.shortfalls, ...since], "warn");
    } else {
      announce(["Saved. The next session gets it.", ...since]);
    }
  }

  async #reload() {
    if (this.#draft.isUnsaved() && (await this.#original.showAnyConflict())) return;
    const now = await this.#fetch();
    if (await mayDiscard()) this.#show(now);
  }

  async #useBuiltIn() {
    const question = { title: "Replace your text with the built-in prompt?", yes: "Replace" };
    if (!(await ask(question, el("p", "soft", "What is in the editor is lost. The file stays as it is until you save.")))) return;
    this.#area.value = this.#original.stored.built_in ?? "";
    this.#changed(0);
  }
}
