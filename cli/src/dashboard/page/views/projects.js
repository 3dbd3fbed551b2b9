// The projects, what each holds, and merging two that are really one.

import { link } from "../parts/address.js";
import { get, post } from "../parts/api.js";
import { badge, button, empty, field, heading, notice, select, table } from "../parts/controls.js";
import { ask } from "../parts/dialog.js";
import { el, fill } from "../parts/dom.js";
import { refresher } from "../parts/latest.js";
import { announce } from "../parts/messages.js";
import { counted, countedMemories, number } from "../parts/words.js";

const COLUMNS = ["Folders", "Id", "Origin", "Memories", "Sessions", ""];

/** @type {() => View} */
export function projects() {
  const body = el("section", "card");
  const load = refresher(body, () => get("projects"), show);

  /** @param {Project[]} all */
  function show(all) {
    if (all.length === 0) return fill(body, empty("No projects yet", "A folder becomes one when a session runs in it."));
    const rows = all.map((project) => {
      const others = all.filter((other) => other !== project);
      return [...cells(project), others.length > 0 && button("Merge…", () => merge(project, others), "small")];
    });
    fill(body, table("Projects", COLUMNS, rows));
  }

  /** @type {(from: Project, others: Project[]) => Promise<void>} */
  async function merge(from, others) {
    const into = await askWhereTo(from, others);
    if (!into) return;
    const moved = await post("projects/merge", { from: from.id, into: into.id });
    await load();
    announce([`Merged \`${from.folder}\`, with ${moved}, into \`${into.folder}\`.`]);
  }

  const lead = "A project is a repository with its clones, or a plain folder. Its memories and sessions stay in it.";
  return { content: [heading("Projects", lead), body], follow: () => load() };
}

/** @type {(project: Project) => Child[]} */
function cells({ id, folders, origin, memories, sessions, is_excluded }) {
  const places = folders.map(({ path, present, joined }) =>
    el("span", "row", path, !present && badge("gone", "warn"), present && joined && badge("joined")),
  );
  return [
    el("span", "folders", ...places, is_excluded && el("span", "", badge("not captured"))),
    el("code", "", id),
    origin,
    link("memory", { project: id }, number(memories)),
    link("sessions", { project: id }, number(sessions)),
  ];
}

/** @type {(from: Project, others: Project[]) => Promise<Project | undefined>} */
async function askWhereTo(from, others) {
  const target = select([{ id: "", title: "Choose a project…" }, ...others.map(({ id, folder }) => ({ id, title: `${folder} (${id})` }))]);
  target.required = true;
  const warning = el("div");
  const askForWarning = async () => target.value && get("projects/merge", { from: from.id, into: target.value });
  const check = refresher(warning, askForWarning, (text) => fill(warning, notice(text ? [text] : [], "warn")), "");
  target.addEventListener("input", () => check());
  await check();
  const holds = `${countedMemories(from.memories + from.forgotten)} and ${counted(from.sessions, "session")}`;
  const effect = el("p", "soft", `Its ${holds} go to the other project, and so do its folders. A merge cannot be undone.`);
  const isAgreed = await ask({ title: `Merge ${from.folder}?`, yes: "Merge" }, effect, field("Into", target), warning);
  return isAgreed ? others.find(({ id }) => id === target.value) : undefined;
}
