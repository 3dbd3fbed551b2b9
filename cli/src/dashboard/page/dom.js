// Building the page. Text only ever becomes text nodes, so nothing stored can become markup.

/** @typedef {Node | string | null | undefined | false} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]> | string} properties Or just its classes.
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function el(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, typeof properties === "string" ? { className: properties } : properties);
  fill(element, ...children);
  return element;
}

/** @type {(parent: Element, ...children: Child[]) => void} */
export const fill = (parent, ...children) => parent.replaceChildren(...children.flatMap((child) => child || []));

/** @type {(title: string, lead: string) => HTMLElement} */
export const heading = (title, lead) => el("div", "", el("h1", "", title), el("p", "soft", lead));

/** @type {(label: string, control: HTMLElement) => HTMLElement} */
export function field(label, control) {
  control.ariaLabel = label;
  return el("label", "", label, control);
}

/** @type {(label: Child, onclick: () => unknown, className?: string) => HTMLButtonElement} */
export const button = (label, onclick, className = "") => el("button", { type: "button", onclick, className }, label);

/** @type {(options: [value: string, label: string][]) => HTMLSelectElement} */
export const select = (options) => el("select", "", ...options.map(([value, label]) => el("option", { value }, label)));

/** @type {(text: string, tone?: string) => HTMLElement} */
export const badge = (text, tone = "") => el("span", `badge ${tone}`, text);

/** @type {(title: string, advice: string) => HTMLElement} */
export const empty = (title, advice) => el("p", "empty", el("strong", "", title), ...withCode(advice));

/** @type {(label: string) => HTMLPreElement} */
export const textPane = (label) => el("pre", { tabIndex: 0, role: "region", ariaLabel: label });

/** @type {(count: number) => string} */
export const number = (count) => count.toLocaleString("en");

/** One of Signet's own messages, with what is between backticks as code. @type {(text: string) => Child[]} */
export const withCode = (text) => text.split("`").map((part, at) => (at % 2 ? el("code", "", part) : part));

/** Shows `chosen` as the pressed one of the buttons in `group`. @type {(group: Element, chosen?: Element) => void} */
export function press(group, chosen) {
  for (const each of group.querySelectorAll("button")) each.ariaPressed = String(each === chosen);
}

/** A place for the outcome of an action, which screen readers announce. */
export class Notice {
  element = el("p", { className: "notice", role: "status" });

  /** @type {(text: string, tone?: string) => void} */
  show = (text, tone = "") => {
    this.element.className = `notice ${tone}`;
    fill(this.element, ...withCode(text));
  };

  /** Runs `work`, and shows why it failed, or else `done`. @type {(work: () => Promise<unknown>, done?: string) => Promise<void>} */
  attempt = (work, done = "") =>
    work().then(
      () => this.show(done),
      (error) => this.show(error.message, "bad"),
    );
}

/**
 * A function that asks again once typing pauses. An answer that a later question has overtaken is dropped.
 * @template T
 * @param {() => Promise<T>} ask
 * @param {(answer: T) => void} show
 * @param {Notice} notice
 * @returns {(pause?: number) => void}
 */
export function live(ask, show, notice) {
  let latest = 0;
  return (pause = 150) => {
    clearTimeout(latest);
    const mine = setTimeout(async () => {
      const [result] = await Promise.allSettled([ask()]);
      if (mine !== latest) return;
      if (result.status === "rejected") return notice.show(result.reason.message, "bad");
      notice.show("");
      show(result.value);
    }, pause);
    latest = mine;
  };
}

/** The view that is showing says here whether leaving it would lose an edit. */
export const edits = { unsaved: () => false };

/** @type {() => boolean} */
export const mayDiscard = () => !edits.unsaved() || confirm("Discard your unsaved changes?");
