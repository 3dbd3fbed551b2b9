// The exact text that a session gets, and what it is made of.

import { post } from "./api.js";
import { Notice, badge, button, el, field, fill, heading, live, number, press, select, textPane } from "./dom.js";

/**
 * @typedef {{name: string, origin: string, characters: number, tokens: number, budget: number | null, note: string}} Row
 * @typedef {{sections: {name: string, text: string}[], rows: Row[], total: Row, faults: string[]}} Preview
 */

/** @type {(overview: import("./api.js").Overview) => Promise<HTMLElement[]>} */
export async function briefing(overview) {
  const controls = {
    harness: select([["", "Any"], ...overview.harnesses.map(({ id, title }) => [id, title])]),
    project: el("input", { value: overview.project, spellcheck: false }),
    agent: select([["", "None"], ...overview.agents.map((name) => [name, name])]),
    role: select(["lead", "worker", "flush", "guest"].map((role) => [role, role])),
  };
  const [notice, makeUp, text] = [new Notice(), el("section", "card"), textPane("Briefing text")];
  const audience = () => Object.fromEntries(Object.entries(controls).map(([name, { value }]) => [name, value || null]));
  /** @param {Preview} preview */
  const show = (preview) => {
    notice.show(preview.faults.join("\n"), "bad");
    fill(makeUp, ...describe(preview, (name) => showText(text, preview, name)));
    showText(text, preview);
  };
  const refresh = live(() => post("preview", { audience: audience() }), show, notice);
  refresh(0);

  const fields = Object.entries(controls).map(([name, it]) => field(name[0].toUpperCase() + name.slice(1), it));
  return [
    heading("Briefing", "What a new session is told, byte for byte."),
    el("div", { className: "card", oninput: () => refresh() }, el("div", "fields", ...fields)),
    notice.element,
    el("div", "split narrow-first", makeUp, el("section", "card", el("h2", "", "Text"), text)),
  ];
}

/** Shows the text, scrolled to the section `marked`. @type {(pane: HTMLElement, preview: Preview, marked?: string) => void} */
export function showText(pane, { sections }, marked) {
  const spans = sections.map(({ name, text }) => el("span", name === marked ? "marked" : "", text));
  fill(pane, ...spans.flatMap((span, at) => [at > 0 && "\n\n", span]));
  const chosen = spans.find((span) => span.className);
  if (chosen) pane.scrollTop = chosen.offsetTop - 40;
}

/** @type {(preview: Preview, mark: (name: string) => void) => import("./dom.js").Child[]} */
function describe({ rows, total }, mark) {
  const [delivered, leftOut] = [rows.filter((row) => row.characters), rows.filter((row) => !row.characters)];
  const list = el("div");
  const item = (/** @type {Row} */ row, /** @type {number} */ at) => {
    const choice = button(null, () => [press(list, choice), mark(row.name)], "choice");
    const name = el("span", "row", el("strong", "", row.name), el("span", "soft", row.origin));
    const meter = el("span", "bar", segment(row, row.budget ?? total.budget, at));
    fill(choice, el("span", "row apart", name, size(row)), meter, row.note && el("span", "", badge(row.note, "warn")));
    return choice;
  };
  fill(list, ...delivered.map(item));
  const reasons = leftOut.flatMap(({ name, note }) => [el("dt", "", name), el("dd", "", note.replace("left out: ", ""))]);
  return [
    el("div", "row apart", el("h2", "", "Sections"), size(total, `, about ${number(total.tokens)} tokens`)),
    el("div", "bar total", ...delivered.map((row, at) => segment(row, total.budget, at))),
    list,
    leftOut.length > 0 && el("details", "", el("summary", "", `${leftOut.length} left out`), el("dl", "soft", ...reasons)),
  ];
}

/** @type {(row: Row, suffix?: string) => HTMLElement} */
const size = ({ characters, budget }, suffix = "") =>
  el("span", "soft", `${number(characters)}${budget === null ? "" : ` of ${number(budget)}`}${suffix}`);

/** @type {(row: Row, whole: number | null, at: number) => HTMLElement} */
function segment({ name, characters }, whole, at) {
  const span = el("span", { title: name });
  span.style.width = `${Math.min(100, (100 * characters) / (whole || characters))}%`;
  span.style.setProperty("--hue", String(30 + at * 67));
  return span;
}
