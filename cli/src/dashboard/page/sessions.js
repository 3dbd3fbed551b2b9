// Captured sessions and their transcripts.

import { get } from "./api.js";
import { Notice, badge, button, el, empty, fill, press, textPane } from "./dom.js";

/** @typedef {{id: string, harness: string, project: string, ended: string, title: string}} Session */

/** @type {() => HTMLElement} */
export function sessions() {
  const [notice, list] = [new Notice(), el("div")];
  const detail = el("section", "card", empty("No session chosen", "Choose one to read its summary and transcript."));
  const more = button("Show more", () => notice.attempt(load));
  more.hidden = true;

  /** @param {Session} session */
  const item = (session) => {
    const choice = button(null, () => [press(list, choice), read(session, detail)], "choice");
    const facts = el("span", "soft", `${session.project} · ${session.ended}`);
    fill(choice, el("span", "", session.title), el("span", "row", badge(session.harness), facts));
    return choice;
  };

  async function load() {
    /** @type {{items: Session[], more: boolean}} */
    const page = await get("sessions", { offset: String(list.children.length) });
    list.append(...page.items.map(item));
    more.hidden = !page.more;
    if (list.children.length === 0) fill(list, empty("No sessions yet", "Each turn in a connected harness is captured here."));
  }

  notice.attempt(load);
  return el("div", "split narrow-first", el("section", "card", notice.element, list, more), detail);
}

/** @type {(session: Session, pane: HTMLElement) => Promise<void>} */
function read({ id }, pane) {
  const [notice, summary, transcript] = [new Notice(), el("p", "prose"), textPane("Transcript")];
  const more = button("Read on", () => notice.attempt(load));
  let from = "";

  async function load() {
    /** @type {{summary: string, transcript: {content: string, next?: string} | null}} */
    const page = await get("session", { id, from });
    fill(summary, page.summary);
    transcript.append(from && "\n\n", page.transcript?.content || "No transcript is kept of this session.");
    from = page.transcript?.next ?? "";
    more.hidden = !from;
  }

  const title = el("div", "row apart", el("h2", "", "Summary"), el("code", "", id));
  fill(pane, title, notice.element, summary, el("h2", "", "Transcript"), transcript, more);
  return notice.attempt(load);
}
