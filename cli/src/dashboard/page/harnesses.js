// What `signet doctor` finds.

import { get } from "./api.js";
import { Notice, badge, button, el, empty, fill, heading, withCode } from "./dom.js";

/**
 * @typedef {{subject: string, message: string, fix: string}} Finding
 * @typedef {object} Row
 * @property {string} title
 * @property {boolean} found
 * @property {string | null} version
 * @property {string} connector
 * @property {string | null} approvals
 * @property {string | null} instructions
 * @property {{at: string, detail: string} | null} last_briefed
 * @typedef {{harnesses: Row[], checks: {subject: string, state: string}[], problems: Finding[], notes: Finding[]}} Report
 */

const COLUMNS = ["Harness", "Found", "Connector", "Approvals", "AGENTS.md", "Last briefed"];
/** @type {Record<string, string>} */
const TONES = { current: "good", given: "good", "needs repair": "bad", missing: "bad" };

/** @type {() => Promise<HTMLElement[]>} */
export async function harnesses() {
  const [notice, body] = [new Notice(), el("div", "stack", el("div", "card", empty("Checking…", "")))];
  const check = () => notice.attempt(async () => fill(body, ...describe(await get("doctor"))));
  check();
  const title = heading("Harnesses", "A harness drops a briefing in silence when something is wrong. This finds out why.");
  return [el("div", "row apart", title, button("Check again", check)), notice.element, body];
}

/** @type {(report: Report) => HTMLElement[]} */
function describe({ harnesses: rows, checks, problems, notes }) {
  const head = el("thead", "", el("tr", "", ...COLUMNS.map((name) => el("th", { scope: "col" }, name))));
  const table = el("table", "", head, el("tbody", "", ...rows.map(row)));
  const findings = [...problems.map((it) => finding(it, "problem", "bad")), ...notes.map((it) => finding(it, "note", ""))];
  const states = checks.flatMap(({ subject, state }) => [el("dt", "", subject), el("dd", "", ...withCode(state))]);
  const verdict = problems.length === 0 && badge("no problems", "good");
  return [
    el("section", "card", el("div", { className: "scroll", tabIndex: 0, role: "region", ariaLabel: "Harnesses" }, table)),
    el(
      "div",
      "split narrow-first",
      el("section", "card", el("h2", "", "Workspace"), el("dl", "", ...states)),
      el("section", "card", el("div", "row", el("h2", "", "Findings"), verdict), el("ul", "list", ...findings)),
    ),
  ];
}

/** @type {(harness: Row) => HTMLElement} */
function row({ title, found, version, connector, approvals, instructions, last_briefed: last }) {
  const time = last && new Date(last.at).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const cells = [
    found ? (version ?? "yes") : "no",
    badge(connector, TONES[connector]),
    approvals && badge(approvals, TONES[approvals]),
    instructions,
    last && `${time}, by ${last.detail}`,
  ];
  return el("tr", "", el("th", { scope: "row" }, title), ...cells.map((cell, at) => el("td", { title: COLUMNS[at + 1] }, cell ?? "–")));
}

/** @type {(finding: Finding, label: string, tone: string) => HTMLElement} */
function finding({ subject, message, fix }, label, tone) {
  const advice = withCode(fix.startsWith("signet ") ? `\`${fix}\`` : fix);
  const what = el("p", "", badge(label, tone), " ", el("strong", "", `${subject}: `), ...withCode(message));
  return el("li", "", what, el("p", "soft", "Fix: ", ...advice));
}
