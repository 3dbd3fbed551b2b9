// The exact text that a session gets, and what it is made of.

import { current, record } from "../parts/address.js";
import { post } from "../parts/api.js";
import { showBriefing } from "../parts/briefing-text.js";
import { badge, card, empty, facts, heading, notice, optionsOf, select, textPane } from "../parts/controls.js";
import { el, fill } from "../parts/dom.js";
import { Filters, byChoice, byText } from "../parts/filters.js";
import { refresher } from "../parts/latest.js";
import { number } from "../parts/words.js";

/** @type {(overview: Overview) => View} */
export function briefing(overview) {
  const project = byText("project", "Project", overview.folder);
  const folders = el("datalist", { id: "folders" }, ...overview.projects.map(({ title }) => el("option", { value: title })));
  project.control.setAttribute("list", folders.id);
  const roles = [{ id: "", title: "lead" }, ...optionsOf(["worker", "flush", "guest"])];
  const filters = new Filters([
    byChoice("harness", "Harness", overview.harnesses),
    project,
    { name: "agent", label: "Agent", control: select([{ id: "", title: "None" }, ...optionsOf(overview.agents)]) },
    { name: "role", label: "Role", control: select(roles) },
    byText("model", "Model", "unknown"),
  ]);

  const result = el("div", "stack");
  const ask = () => post("preview", { audience: { role: "lead", ...filters.chosen() } });
  const refresh = refresher(result, ask, (preview) => show(result, preview));
  return {
    content: [heading("Briefing", "What a new session is told, byte for byte."), filters.element, folders, result],
    follow(params) {
      filters.show(params);
      return refresh();
    },
  };
}

/** @type {(result: HTMLElement, preview: Preview) => void} */
function show(result, preview) {
  const faults = notice(preview.faults, "bad");
  if (preview.blank) return fill(result, faults, card(empty("This session gets no briefing", preview.blank)));

  const pane = textPane("Briefing text");
  const delivered = preview.rows.filter((row) => row.characters > 0);
  const choices = delivered.map((row, at) => sectionChoice(row, preview.total, at, () => mark(row.name)));
  /** @param {string | null} name */
  function mark(name) {
    choices.forEach((choice, at) => (choice.ariaPressed = String(delivered[at].name === name)));
    showBriefing(pane, preview, name);
    record({ section: name });
  }

  const sections = card(
    el("div", "row apart", el("h2", "", "Sections"), size(preview.total, `, about ${number(preview.total.tokens)} tokens`)),
    el("div", "bar total", ...delivered.map((row, at) => segment(row, preview.total.budget, at))),
    el("div", "", ...choices),
    leftOut(preview.rows.filter((row) => row.characters === 0)),
  );
  fill(result, faults, el("div", "split narrow-first", sections, el("section", "card sticky", el("h2", "", "Text"), pane)));
  mark(current().params.get("section"));
}

/** @type {(row: SectionRow, total: SectionRow, at: number, onclick: () => void) => HTMLElement} */
function sectionChoice(row, total, at, onclick) {
  const name = el("span", "row", el("strong", "", row.name), el("span", "soft", row.origin));
  const meter = el("span", "bar", segment(row, row.budget ?? total.budget, at));
  const note = row.note && el("span", "", badge(row.note, "warn"));
  return el("button", { className: "choice", onclick }, el("span", "row apart", name, size(row)), meter, note);
}

/** @type {(rows: SectionRow[]) => Child} */
function leftOut(rows) {
  const reasons = facts(rows.map(({ name, note }) => [name, note.replace("left out: ", "")]));
  return rows.length > 0 && el("details", "soft", el("summary", "", `${rows.length} left out`), reasons);
}

/** @type {(row: SectionRow, suffix?: string) => HTMLElement} */
const size = ({ characters, budget }, suffix = "") =>
  el("span", "soft", `${number(characters)}${budget === null ? "" : ` of ${number(budget)}`}${suffix}`);

/** @type {(row: SectionRow, whole: number | null, at: number) => HTMLElement} */
function segment({ name, characters }, whole, at) {
  const span = el("span", { title: name });
  span.style.width = `${Math.min(100, (100 * characters) / (whole || characters))}%`;
  span.style.setProperty("--hue", String(30 + at * 67));
  return span;
}
