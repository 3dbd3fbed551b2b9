// The captured sessions of every project, with the chosen one beside the list.

import { amended, current, record } from "../parts/address.js";
import { get, post } from "../parts/api.js";
import { badge, empty, heading } from "../parts/controls.js";
import { el, fill } from "../parts/dom.js";
import { Filters, byChoice, byDates, byWords } from "../parts/filters.js";
import { refresher } from "../parts/latest.js";
import { PagedList } from "../parts/paged-list.js";
import { counted, harnessTitle } from "../parts/words.js";
import { sessionDetail } from "./sessions/detail.js";

/** @type {(overview: Overview) => View} */
export function sessions(overview) {
  const filters = new Filters([
    byWords("Words, a file or an id"),
    byChoice("project", "Project", overview.projects),
    byChoice("who", "Harness", overview.harnesses),
    ...byDates(),
  ]);
  const list = new PagedList({
    noun: ["session", "sessions"],
    ask: (shown) => post("sessions/list", { ...filters.chosen(), shown }),
    render: (session) => el("li", "", choice(overview, session)),
    whenEmpty: () =>
      Object.keys(filters.chosen()).length > 0
        ? empty("Nothing matches", "Try other words, or fewer filters.")
        : empty("No sessions yet", "While capture is on, each turn in a connected harness appears here."),
  });
  const pane = el("section", { className: "card sticky session", ariaLabel: "Session" });
  const layout = el("div", "stack sessions", filters.element);
  layout.append(el("div", "split narrow-first", el("section", "card session-list", list.count, list.element), pane));

  const showChosen = refresher(pane, askForChosen, (detail) => {
    const nothing = empty("No session chosen", "Choose one to read what was said and done.");
    fill(pane, ...(detail ? sessionDetail(overview, detail, afterErasure) : [nothing]));
    pane.scrollTop = 0;
  });

  function afterErasure() {
    if (!layout.isConnected) return;
    record({ session: null, turn: null });
    listed = undefined;
    return follow(current().params);
  }

  /** The filters that the list was loaded with, and the session and turn on show. @type {string | undefined} */
  let listed;
  /** @type {string | undefined} */
  let opened;

  /** @param {URLSearchParams} params */
  async function follow(params) {
    filters.show(params);
    layout.classList.toggle("reading", params.has("session"));
    // On a phone the list was hidden, and has lost its place.
    if (!params.has("session")) list.element.querySelector("[aria-current]")?.scrollIntoView({ block: "center" });
    for (const anchor of list.element.querySelectorAll("a")) markIfChosen(anchor);
    const [toList, toOpen] = [JSON.stringify(filters.chosen()), `${params.get("session")} ${params.get("turn")}`];
    const loads = [toList !== listed && list.reload(), toOpen !== opened && showChosen()];
    [listed, opened] = [toList, toOpen];
    await Promise.all(loads);
  }

  return { content: [heading("Sessions", "What was said and done, in every harness and project."), layout], follow };
}

async function askForChosen() {
  const id = current().params.get("session");
  return id ? get("session", { id }) : undefined;
}

/** @type {(overview: Overview, session: Session) => HTMLElement} */
function choice(overview, { id, title, harness, folder, ended, turns, found }) {
  const href = amended({ session: id, turn: found && String(found.turn) });
  const facts = [folder, ended, counted(turns, "turn")].map((fact) => el("span", "", fact));
  const anchor = el(
    "a",
    { className: "choice", href },
    el("strong", "clamp", title),
    found && !title.includes(found.excerpt) && el("span", "soft clamp", found.excerpt),
    el("span", "row about", badge(harnessTitle(overview, harness)), ...facts),
  );
  anchor.dataset.session = id;
  markIfChosen(anchor);
  return anchor;
}

/** @param {HTMLAnchorElement} anchor */
function markIfChosen(anchor) {
  anchor.ariaCurrent = anchor.dataset.session === current().params.get("session") ? "true" : null;
}
