// A list that grows a page at a time, with a count.

import { button } from "./controls.js";
import { el, fill } from "./dom.js";
import { refresher } from "./latest.js";
import { counted } from "./words.js";

/**
 * @template {{id: string}} Item
 * @typedef {object} Source
 * @property {[one: string, many: string]} noun
 * @property {(shown: string[]) => Promise<Listed<Item>>} ask For the page after the items with these ids.
 * @property {(item: Item) => HTMLElement} render
 * @property {() => Child} whenEmpty
 * @property {string} [waiting]
 */

/** @template {{id: string}} Item */
export class PagedList {
  count = el("p", { className: "count", ariaLive: "polite" });
  element = el("div", "stack paged");
  #rows = el("ul", "list");
  #more = button("Show more", () => this.#showMore());
  /** A reload makes a new array, by which a late page can tell that it belongs to another list. @type {string[]} */
  #shown = [];
  #source;
  #refresh;

  /** @param {Source<Item>} source */
  constructor(source) {
    this.#source = source;
    this.#refresh = refresher(this.element, () => source.ask([]), (page) => this.#start(page), source.waiting);
  }

  async reload() {
    this.#shown = [];
    const shown = this.#shown;
    // An edit begun in the old rows would be lost with them.
    this.element.inert = true;
    fill(this.count);
    await this.#refresh();
    if (shown === this.#shown) this.element.inert = false;
  }

  /** After a change to rows that stay where they are. */
  async recount() {
    const shown = this.#shown;
    const page = await this.#source.ask(shown);
    if (shown === this.#shown) this.#showCount(page);
  }

  /** @param {Listed<Item>} page */
  #start(page) {
    fill(this.#rows);
    fill(this.element, this.#rows, page.items.length === 0 && this.#source.whenEmpty(), this.#more);
    this.#append(page);
  }

  async #showMore() {
    const shown = this.#shown;
    const page = await this.#source.ask(shown);
    if (shown === this.#shown) this.#append(page);
  }

  /** @param {Listed<Item>} page */
  #append(page) {
    this.#shown.push(...page.items.map((item) => item.id));
    this.#rows.append(...page.items.map(this.#source.render));
    this.#more.hidden = !page.more;
    this.#showCount(page);
  }

  /** @param {Listed<Item>} page */
  #showCount({ total, is_total_exact }) {
    fill(this.count, `${is_total_exact ? "" : "At least "}${counted(total, ...this.#source.noun)}`);
  }
}
