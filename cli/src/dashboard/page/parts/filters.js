// Controls whose values live in the address.

import { amended, current, go } from "./address.js";
import { button, field, select } from "./controls.js";
import { el } from "./dom.js";
import { PAUSE_IN_TYPING_MS } from "./latest.js";

/** @typedef {{name: string, label: string, control: HTMLInputElement | HTMLSelectElement}} Filter */

export class Filters {
  /** The timers of the controls in which the user is still typing. @type {Map<Control, number>} */
  #typing = new Map();
  #filters;

  /**
   * @param {Filter[]} filters On a phone, those after a search box are folded away.
   * @param {Record<string, null>} cleared What else leaves the address when one of them changes.
   */
  constructor(filters, cleared = {}) {
    this.#filters = filters;
    const fields = filters.map(({ label, control }) => field(label, control));
    const unfold = button("Filters", () => this.element.classList.toggle("unfolded"), "unfold");
    const isSearch = filters[0].control.type === "search";
    this.element = el("div", `card filters ${isSearch ? "search" : ""}`, fields[0], isSearch && unfold, ...fields.slice(1));
    for (const filter of filters) filter.control.addEventListener("input", () => this.#changed(filter, cleared));
  }

  /** @param {URLSearchParams} params */
  show(params) {
    for (const { name, control } of this.#filters) {
      if (!this.#typing.has(control)) setValue(control, params.get(name) ?? "");
    }
  }

  /** Those that are set in the address, by name. */
  chosen() {
    const { params } = current();
    /** @type {Record<string, string | true>} */
    const chosen = {};
    for (const { name, control } of this.#filters) {
      const value = params.get(name);
      if (value) chosen[name] = control.type === "checkbox" ? true : value;
    }
    return chosen;
  }

  /** @type {(filter: Filter, cleared: Record<string, null>) => void} */
  #changed({ name, control }, cleared) {
    const isTyped = ["search", "text", "date"].includes(control.type);
    const apply = async () => {
      this.#typing.delete(control);
      if (!control.isConnected) return;
      // Back should not go through a word letter by letter.
      const entry = isTyped && current().params.has(name) ? "replaceState" : "pushState";
      const isAllowed = await go(amended({ ...cleared, [name]: valueOf(control) }), entry);
      if (!isAllowed) this.show(current().params);
    };
    clearTimeout(this.#typing.get(control));
    if (isTyped) {
      this.#typing.set(control, setTimeout(apply, PAUSE_IN_TYPING_MS));
    } else {
      apply();
    }
  }
}

/** @param {Control} control */
function valueOf(control) {
  if (control instanceof HTMLInputElement && control.type === "checkbox") return control.checked ? "yes" : "";
  return control.value;
}

/** @type {(control: Control, value: string) => void} */
function setValue(control, value) {
  if (valueOf(control) === value) return;
  if (control instanceof HTMLInputElement && control.type === "checkbox") {
    control.checked = value !== "";
    return;
  }
  // An address may name what the list lacks, and must not look as if it named nothing.
  if (control instanceof HTMLSelectElement) addOptions(control, [value]);
  control.value = value;
}

/** @type {(list: HTMLSelectElement, values: string[]) => void} */
export function addOptions(list, values) {
  const known = new Set([...list.options].map((option) => option.value));
  list.append(...values.filter((value) => !known.has(value)).map((value) => el("option", { value }, value)));
}

/** @type {(placeholder: string) => Filter} */
export const byWords = (placeholder) => ({ name: "query", label: "Search", control: el("input", { type: "search", placeholder }) });

/** @type {(name: string, label: string, options: {id: string, title: string}[]) => Filter & {control: HTMLSelectElement}} */
export const byChoice = (name, label, options) => ({ name, label, control: select([{ id: "", title: "Any" }, ...options]) });

/** @type {(name: string, label: string) => Filter} */
export const bySwitch = (name, label) => ({ name, label, control: el("input", { type: "checkbox" }) });

/** @type {(name: string, label: string, placeholder: string) => Filter} */
export const byText = (name, label, placeholder) => ({ name, label, control: el("input", { placeholder, spellcheck: false }) });

/** @type {() => Filter[]} */
export const byDates = () => [
  { name: "since", label: "From", control: el("input", { type: "date" }) },
  { name: "until", label: "To", control: el("input", { type: "date" }) },
];
