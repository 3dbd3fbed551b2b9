// What reaches the store from elsewhere: the harnesses' own history, and the user's other machines.

import { get, post } from "../parts/api.js";
import { badge, button, card, command, facts, heading, notice, table } from "../parts/controls.js";
import { ask } from "../parts/dialog.js";
import { el, fill } from "../parts/dom.js";
import { refresher } from "../parts/latest.js";
import { announce } from "../parts/messages.js";
import { harnessTitle, number, withCode } from "../parts/words.js";

/** @type {(overview: Overview) => View} */
export function sync(overview) {
  const [history, machines] = [el("div", "stack"), el("div", "stack")];
  const survey = refresher(history, () => get("import"), showImport, "Reading the harnesses' history…");
  const lookAtFolder = refresher(machines, () => get("sync"), showSync);

  /** @param {WaitingImport} waiting */
  function showImport(waiting) {
    const start = button(waiting.tallies.length > 0 ? "Import" : "Start mirroring", () => runImport(waiting), "primary");
    fill(history, ...describeImport(overview, waiting), waiting.has_news && el("div", "", start));
  }

  /** @param {WaitingImport} waiting */
  async function runImport({ remarks }) {
    const terms = "Secrets are redacted first. The harnesses' own files are only read.";
    if (!(await ask({ title: "Import this history?", yes: "Import" }, remark(terms), ...remarks.map(remark)))) return;
    const report = await post("import");
    await survey();
    announceWork(report);
  }

  /** @param {SharedFolder | null} folder */
  function showSync(folder) {
    fill(machines, ...describeSync(folder), folder && el("div", "", button("Sync now", runSync, "primary")));
  }

  async function runSync() {
    const report = await post("sync");
    await lookAtFolder();
    announceWork(report);
  }

  return {
    content: [
      heading("Import & sync", "Bring in the sessions from before Signet, and keep one memory on all your machines."),
      el("div", "split", card(el("h2", "", "Import"), history), card(el("h2", "", "Sync"), machines)),
    ],
    follow: () => Promise.all([survey(), lookAtFolder()]),
  };
}

/** @param {WorkReport} report */
function announceWork({ lines, faults }) {
  announce([...(lines.length > 0 ? lines : ["Done."]), ...faults], faults.length > 0 ? "warn" : "good");
}

/** @type {(text: string) => HTMLElement} */
const remark = (text) => el("p", "soft", ...withCode(text));

/** @type {(overview: Overview, waiting: WaitingImport) => Child[]} */
function describeImport(overview, { tallies, mirrored, remarks, faults }) {
  const rows = tallies.map((it) => [it.folder, harnessTitle(overview, it.harness), number(it.sessions), number(it.memories)]);
  return [
    rows.length > 0
      ? table("Not imported yet", ["Project", "Harness", "Sessions", "Memories"], rows)
      : el("p", "", "There is nothing new to import."),
    ...mirrored.map((title) => remark(`The notes that ${title} keeps by itself are mirrored as memories.`)),
    ...remarks.map(remark),
    notice(faults, "warn"),
  ];
}

/** @type {(folder: SharedFolder | null) => Child[]} */
function describeSync(folder) {
  if (!folder) {
    const how = "To start, run this on each machine, with a folder that something like Dropbox or Syncthing carries between them.";
    return [el("p", "", "This machine does not sync."), remark(how), command("signet sync ~/Dropbox/signet")];
  }
  const rows = folder.machines.map(({ id, name, heard, is_this_one }) => [
    el("span", "row", name, is_this_one && badge("this machine")),
    el("code", "", id),
    heard,
  ]);
  return [
    notice(folder.fault ? [folder.fault] : [], "bad"),
    facts([
      ["Folder", el("code", "", folder.path)],
      ["Carries", folder.carries_sessions ? "Memories, agents and sessions" : "Memories and agents, but no sessions"],
    ]),
    rows.length > 0 && table("Machines", ["Machine", "Id", "Last change"], rows),
  ];
}
