// One memory in a list: its text, what is known of it, and what can be done to it.

import { link } from "../../parts/address.js";
import { get } from "../../parts/api.js";
import { badge, button } from "../../parts/controls.js";
import { el, fill } from "../../parts/dom.js";
import { longText } from "../../parts/long-text.js";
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
    actions.register(this);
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
    fill(place);
    let later = this.memory.content;
    for (const { until, reason, content } of history) {
      place.append(el("p", "soft", `Until ${until} (${reason})${content === later ? ", with the same text" : ""}`));
      if (content !== later) place.append(longText(content));
      later = content;
    }
  }

  #edit() {
    const form = new MemoryForm(this.#overview, this.memory, {
      saved: (answer) => this.#actions.showEdit(answer),
      closed: (stored) => {
        if (this.#form !== form) return;
        this.#form = undefined;
        this.show(stored ?? this.memory);
      },
    });
    this.#form = form;
    fill(this.element, form.element);
    form.focus();
  }
}
