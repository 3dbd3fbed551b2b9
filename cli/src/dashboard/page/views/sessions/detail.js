// One session: where it ran, the work that was done, its relatives, the commands that go on with it, and its transcript.

import { amendingLink, link } from "../../parts/address.js";
import { post } from "../../parts/api.js";
import { badge, button, command, facts, select } from "../../parts/controls.js";
import { ask } from "../../parts/dialog.js";
import { el, fill } from "../../parts/dom.js";
import { announceErasure } from "../../parts/messages.js";
import { harnessTitle } from "../../parts/words.js";
import { transcript } from "./transcript.js";

/** @type {Record<string, string>} */
const RELATIONS = { parent: "Came from", subagent: "Subagent", fork: "Forked as", continuation: "Continued in", part: "Goes on in" };

/** @type {(overview: Overview, detail: SessionDetail, afterErasure: () => unknown) => Child[]} */
export function sessionDetail(overview, detail, afterErasure) {
  const { row, started, agent, recap, commands } = detail;
  const harness = harnessTitle(overview, row.harness);
  const about = el(
    "div",
    "row about",
    el("code", "", row.id),
    badge(harness),
    agent && badge(`agent ${agent}`),
    recap.cut_off && badge("cut off, or still running", "warn"),
    el("span", "", row.folder),
    el("span", "", `${started} to ${row.ended}`),
  );
  return [
    el("p", "back", amendingLink({ session: null, turn: null }, "← All sessions")),
    el("div", "row apart top", el("h2", "", row.title), button("Erase", () => erase(row, afterErasure), "small danger")),
    about,
    part("Work", work(recap)),
    part("Lineage", lineage(detail)),
    commands.length > 0 && commandChoice(commands),
    el("h3", "", "Transcript"),
    transcript(detail, harness),
  ];
}

/** @type {(title: string, rows: [string, Child][]) => Child} */
const part = (title, rows) => rows.some(([, value]) => value) && el("div", "part", el("h3", "", title), facts(rows));

/** @type {(recap: SessionDetail["recap"]) => [string, Child][]} */
function work({ branch, files, tasks }) {
  const items = tasks?.map(({ text, done }) => el("li", "", badge(done ? "done" : "open", done ? "good" : "warn"), " ", text));
  return [
    ["Branch", branch && el("code", "", branch)],
    ["Files", files && el("span", "row", ...files.map((file) => el("code", "", file)))],
    ["Tasks", items && el("ul", "", ...items)],
  ];
}

/** @type {(detail: SessionDetail) => [string, Child][]} */
function lineage({ relatives, memories }) {
  /** @type {[string, Child][]} */
  const rows = relatives.map(({ relation, session }) => [
    RELATIONS[relation] ?? relation,
    amendingLink({ session: session.id, turn: null }, session.title),
  ]);
  for (const { id, content } of memories) rows.push(["Remembered", link("memory", { query: id }, content)]);
  return rows;
}

/** @type {(commands: SessionDetail["commands"]) => HTMLElement} */
function commandChoice(commands) {
  const purpose = select(commands.map((it) => ({ id: it.line, title: it.purpose })));
  const line = el("div", "", command(purpose.value));
  purpose.ariaLabel = "Command";
  purpose.addEventListener("input", () => fill(line, command(purpose.value)));
  return el("div", "row going-on", purpose, line);
}

/** @type {(session: Session, afterErasure: () => unknown) => Promise<void>} */
async function erase({ id, title }, afterErasure) {
  const loss = "It goes from the store, the index and Signet's files, with its subagents. The memories that it stored stay.";
  const question = { title: "Erase this session for good?", yes: "Erase" };
  if (!(await ask(question, el("p", "clamp", title), el("p", "soft", loss)))) return;
  const report = await post("sessions/erase", { id });
  await afterErasure();
  announceErasure(report);
}
