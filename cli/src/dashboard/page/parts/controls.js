// The small pieces that views are built from.

import { el } from "./dom.js";
import { announce, complain, withdrawComplaint } from "./messages.js";
import { sentence, withCode } from "./words.js";

// The second click of a double-click would land on whatever the first one put there, such as Restore after Forget.
addEventListener(
  "click",
  (event) => {
    if (event.detail < 2 || !(event.target instanceof Element) || !event.target.closest("button, a")) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  },
  { capture: true },
);

/**
 * It takes no second press while its action runs, and says why if that fails.
 * @type {(label: string, action: () => unknown, className?: string) => HTMLButtonElement}
 */
export function button(label, action, className = "") {
  const element = el("button", { type: "button", className }, label);
  element.addEventListener("click", async (event) => {
    event.preventDefault();
    if (element.ariaBusy) return;
    element.ariaBusy = "true";
    withdrawComplaint();
    try {
      await action();
    } catch (error) {
      complain(error);
    }
    element.ariaBusy = null;
  });
  return element;
}

/** The button that Enter presses in its form. @type {(label: string, action: () => unknown) => HTMLButtonElement} */
export function submitButton(label, action) {
  const element = button(label, () => element.form?.reportValidity() && action(), "primary");
  element.type = "submit";
  return element;
}

/** @type {(label: string, control: Control) => HTMLElement} */
export function field(label, control) {
  control.ariaLabel = label;
  return control.type === "checkbox" ? el("label", "check", control, label) : el("label", "", label, control);
}

/** @type {(options: {id: string, title: string}[]) => HTMLSelectElement} */
export const select = (options) => el("select", "", ...options.map(({ id, title }) => el("option", { value: id }, title)));

/** @type {(names: string[]) => {id: string, title: string}[]} */
export const optionsOf = (names) => names.map((name) => ({ id: name, title: name }));

/** @type {(title: string, lead: string, ...actions: Child[]) => HTMLElement} */
export const heading = (title, lead, ...actions) =>
  el("div", "row apart", el("div", "", el("h1", "", title), el("p", "soft", ...withCode(lead))), ...actions);

/** @type {(...children: Child[]) => HTMLElement} */
export const card = (...children) => el("section", "card", ...children);

/** @type {(text: string, tone?: Tone) => HTMLElement} */
export const badge = (text, tone = "") => el("span", `badge ${tone}`, text);

/** @type {(title: string, advice: string) => HTMLElement} */
export const empty = (title, advice) => el("p", "empty", el("strong", "", title), ...withCode(advice));

/** @type {(lines: string[], tone: Tone) => Child} */
export const notice = (lines, tone) =>
  lines.length > 0 && el("p", `notice ${tone}`, ...withCode(lines.map(sentence).join("\n")));

/** @type {(label: string) => HTMLPreElement} */
export const textPane = (label) => el("pre", { tabIndex: 0, role: "region", ariaLabel: label });

/** Each term with its description, if it has one. @type {(rows: [string, Child][]) => HTMLElement} */
export const facts = (rows) =>
  el("dl", "", ...rows.flatMap(([term, value]) => (value ? [el("dt", "", term), el("dd", "", value)] : [])));

/** On a phone, each row becomes a block. @type {(label: string, columns: string[], rows: Child[][]) => HTMLElement} */
export function table(label, columns, rows) {
  const head = el("tr", "", ...columns.map((name) => el("th", { scope: "col" }, name)));
  const body = rows.map(([first, ...cells]) => {
    const rest = cells.map((cell) => el("td", "", cell ?? "–"));
    rest.forEach((cell, at) => (cell.dataset.column = columns[at + 1]));
    return el("tr", "", el("th", { scope: "row" }, first), ...rest);
  });
  return el("table", { ariaLabel: label }, el("thead", "", head), el("tbody", "", ...body));
}

/** A line for the shell, with a button that copies it. @type {(line: string) => HTMLElement} */
export function command(line) {
  const copy = async () => {
    await navigator.clipboard.writeText(line);
    announce(["Copied."]);
  };
  return el("span", "shell-line", el("code", "", line), button("Copy", copy, "small quiet"));
}
