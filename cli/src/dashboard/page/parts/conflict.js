// Noticing that someone else has saved meanwhile, and showing their text beside the user's own so that the two can be merged.

import { button, textPane } from "./controls.js";
import { el, fill } from "./dom.js";

const ADVICE = "This is what is saved now. The marked lines are not in your text. Copy over any that you want to keep, and save again.";

/**
 * @template Stored
 * @typedef {object} Sides
 * @property {(stored: Stored) => Promise<Stored | undefined>} fetchChanged What is stored now, if it is no longer `stored`.
 * @property {(stored: Stored) => string} theirs
 * @property {() => string} mine
 * @property {(stored: Stored) => string | false} [remark]
 * @property {(conflict: HTMLElement) => void} show
 * @property {(stored: Stored) => unknown} takeTheirs
 */

/**
 * The stored thing as the user has last seen it. A save names it, so that the server can refuse to overwrite any other.
 * @template Stored
 */
export class Original {
  #sides;
  #pane = textPane("Their text");
  /** @type {HTMLElement | undefined} */
  #conflict;

  /** @param {Stored} stored @param {Sides<Stored>} sides */
  constructor(stored, sides) {
    this.stored = stored;
    this.#sides = sides;
  }

  /** @type {<Answer>(send: (stored: Stored) => Promise<Answer>) => Promise<Answer>} */
  async save(send) {
    try {
      return await send(this.stored);
    } catch (refusal) {
      await Promise.allSettled([this.showAnyConflict()]);
      throw refusal;
    }
  }

  /** Notes that the form and the store agree on `stored`. @param {Stored} stored */
  settle(stored) {
    this.stored = stored;
    this.#conflict?.remove();
    this.#conflict = undefined;
  }

  /** Gives whether there is one. Once it is on show, the next save replaces their text. */
  async showAnyConflict() {
    const { fetchChanged, remark, show, takeTheirs } = this.#sides;
    const now = await fetchChanged(this.stored);
    if (!now) return false;
    this.settle(now);
    const advice = el("p", "soft", [remark?.(now), ADVICE].filter(Boolean).join(" "));
    const discard = el("div", "row", button("Discard mine", () => takeTheirs(now)));
    this.#conflict = el("section", "card conflict", el("h2", "", "Changed meanwhile"), advice, discard, this.#pane);
    this.compare();
    show(this.#conflict);
    this.#conflict.scrollIntoView({ block: "nearest" });
    return true;
  }

  /** Marks their lines anew. */
  compare() {
    if (!this.#conflict) return;
    const ownLines = new Set(this.#sides.mine().split("\n"));
    fill(this.#pane);
    for (const line of this.#sides.theirs(this.stored).split("\n")) {
      this.#pane.append(ownLines.has(line) ? `${line}\n` : el("mark", "", `${line}\n`));
    }
  }
}
