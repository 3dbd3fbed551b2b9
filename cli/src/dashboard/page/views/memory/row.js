// One memory in a list: its text, what is known of it, and what can be done to it.

import { link } from "../../parts/address.js";
import { get, post } from "../../parts/api.js";
import { conflict } from "../../parts/conflict.js";
import { badge, button } from "../../parts/controls.js";
import { el, fill } from "../../parts/dom.js";
import { longText } from "../../parts/long-text.js";
import { announceWithWarnings } from "../../parts/messages.js";
import { harnessTitle } from "../../parts/words.js";
import { MemoryForm } from "./form.js";

export class MemoryRow {
  element = el("div", "memory");
  /** @type {MemoryForm | undefined} */
  #form;
  #overview;
  #actions;

  /** @param {Overview} overview @param {import("./actions.js").MemoryActions} actions @param {Memory} memory */
  constructor(overview, actions, memory) {
    this.#overview = overview;
    this.#actions = actions;
    this.memory = memory;
    this.show(memory);
    actions.follow(this);
  }

  /** An open form stays as it is. @param {Memory} memory */
  show(memory) {
    this.memory = memory;
    if (this.#form) return;
    const hadFocus = this.element.contains(document.activeElement);
    const history = el("div", "history");
    const buttons = el("span", "row actions", ...this.#buttons());
    this.element.classList.toggle("forgotten", memory.forgotten);
    fill(this.element, longText(memory.content), el("div", "row apart", this.#about(history), buttons), history);
    if (hadFocus) buttons.querySelector("button")?.focus({ preventScroll: true });
  }

  #buttons() {
    const { id, pinned, forgotten, mirrored } = this.memory;
    /** @type {(label: string, mark: Mark) => HTMLElement} */
    const marker = (label, mark) => button(label, () => this.#actions.mark([id], mark), "small quiet");
    if (forgotten) return [marker("Restore", "restored"), button("Erase", () => this.#actions.purge([id]), "small quiet danger")];
    // A mirrored memory follows a file of its harness's.
    if (mirrored) return [marker("Forget", "forgotten")];
    const pin = pinned ? marker("Unpin", "unpinned") : marker("Pin", "pinned");
    return [pin, button("Edit", () => this.#edit(), "small quiet"), marker("Forget", "forgotten")];
  }

  /** @param {HTMLElement} history */
  #about(history) {
    const { id, type, tags, pinned, forgotten, mirrored, private_to, who, session, folder, created, version } = this.memory;
    const origin = `by ${harnessTitle(this.#overview, who)}`;
    return el(
      "span",
      "row about",
      el("code", "", id),
      pinned && badge("pinned", "warn"),
      forgotten && badge("forgotten", "bad"),
      private_to && badge(`private to ${private_to}`, "warn"),
      mirrored && badge("mirrored"),
      badge(type),
      ...tags.map((tag) => el("span", "", `#${tag}`)),
      el("span", "", folder),
      session ? link("sessions", { session }, origin) : el("span", "", origin),
      el("span", "", created),
      version > 1 && button("History", () => this.#toggleHistory(history), "link"),
    );
  }

  /** @param {HTMLElement} place */
  async #toggleHistory(place) {
    if (place.hasChildNodes()) return fill(place);
    const { history } = await get("memory", { id: this.memory.id });
    const texts = history.map(({ until, reason, content }) => [el("p", "soft", `Until ${until} (${reason})`), longText(content)]);
    fill(place, ...texts.flat());
  }

  #edit() {
    const form = new MemoryForm(this.#overview, this.memory, {
      save: (fields) => this.#save(form, fields, this.memory.version),
      cancel: () => this.#closeForm(this.memory),
    });
    this.#form = form;
    fill(this.element, form.element);
    form.focus();
  }

  /** @param {Memory} memory */
  #closeForm(memory) {
    this.#form = undefined;
    this.show(memory);
  }

  /** @type {(form: MemoryForm, fields: object, version: number) => Promise<void>} */
  async #save(form, fields, version) {
    const { id } = this.memory;
    const { memories, warnings } = await post("memories/edit", { id, version, fields }).catch(async (refusal) => {
      await this.#showAnyConflict(form);
      throw refusal;
    });
    if (form.settle()) this.#form = undefined;
    this.element.querySelector(".conflict")?.remove();
    announceWithWarnings(`Saved \`${id}\`.`, warnings);
    await this.#actions.show(memories);
  }

  /** @param {MemoryForm} form */
  async #showAnyConflict(form) {
    const { memory: now } = await get("memory", { id: this.memory.id });
    if (now.version === this.memory.version) return;
    const { element } = conflict({
      theirs: now.content,
      mine: () => form.content,
      saveMine: () => this.#save(form, form.fields(), now.version),
      takeTheirs: () => this.#closeForm(now),
    });
    this.element.querySelector(".conflict")?.remove();
    this.element.append(element);
  }
}
