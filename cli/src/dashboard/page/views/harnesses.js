// What `signet doctor` finds.

import { get } from "../parts/api.js";
import { badge, button, card, facts, heading, table } from "../parts/controls.js";
import { el, fill } from "../parts/dom.js";
import { refresher } from "../parts/latest.js";
import { withCode } from "../parts/words.js";

const COLUMNS = ["Harness", "Found", "Connector", "Approvals", "AGENTS.md", "Last briefed"];
/** @type {Record<string, Tone>} */
const TONES = { current: "good", given: "good", "needs repair": "bad", missing: "bad" };

/** @type {() => View} */
export function harnesses() {
  const body = el("div", "stack");
  const check = refresher(body, () => get("doctor"), (diagnosis) => fill(body, ...describe(diagnosis)), "Checking…");
  const lead = "A harness drops a briefing in silence when something is wrong. This finds out why.";
  return { content: [heading("Harnesses", lead, button("Check again", check)), body], follow: () => check() };
}

/** @type {(diagnosis: Diagnosis) => HTMLElement[]} */
function describe({ harnesses: states, checks, problems, notes }) {
  const findings = [...problems.map((it) => finding(it, "problem", "bad")), ...notes.map((it) => finding(it, "note", ""))];
  const verdict = problems.length === 0 && badge("no problems", "good");
  return [
    card(table("Harnesses", COLUMNS, states.map(cells))),
    el(
      "div",
      "split narrow-first",
      card(el("h2", "", "Workspace"), facts(checks.map(({ subject, state }) => [subject, el("span", "", ...withCode(state))]))),
      card(el("div", "row", el("h2", "", "Findings"), verdict), el("ul", "list", ...findings)),
    ),
  ];
}

/** @type {(harness: HarnessState) => Child[]} */
function cells({ title, found, version, connector, approvals, instructions, last_briefed: last }) {
  const time = last && new Date(last.at).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  return [
    title,
    found ? (version ?? "yes") : "no",
    badge(connector, TONES[connector]),
    approvals && badge(approvals, TONES[approvals]),
    instructions,
    last && `${time}, by ${last.detail}`,
  ];
}

/** @type {(finding: Finding, label: string, tone: Tone) => HTMLElement} */
function finding({ subject, message, fix }, label, tone) {
  const advice = withCode(fix.startsWith("signet ") ? `\`${fix}\`` : fix);
  const what = el("p", "", badge(label, tone), " ", el("strong", "", `${subject}: `), ...withCode(message));
  return el("li", "", what, el("p", "soft", "Fix: ", ...advice));
}
