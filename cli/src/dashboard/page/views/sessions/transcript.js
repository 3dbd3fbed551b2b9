// What was said and done in a session, a stretch at a time.

import { amendingLink, current } from "../../parts/address.js";
import { get } from "../../parts/api.js";
import { badge, button } from "../../parts/controls.js";
import { el, fill } from "../../parts/dom.js";
import { refresher } from "../../parts/latest.js";
import { longText } from "../../parts/long-text.js";

/** So many turns are shown ahead of one that a search found. */
const LEAD_IN = 10;

/** @type {(detail: SessionDetail, harness: string) => HTMLElement} */
export function transcript({ row, summary }, harness) {
  const sought = Number.parseInt(current().params.get("turn") ?? "") || 0;
  let after = Math.max(0, sought - LEAD_IN - 1);
  const fromStart = after > 0 && amendingLink({ turn: null }, "Read from the start");
  const element = el("div", "stack");
  const turns = el("ol", { className: "turns", ariaLabel: "Transcript" });
  const ask = () => get("session/turns", { id: row.id, after: String(after) });
  const more = button("Read on", async () => append(await ask()));

  /** @param {Gets["session/turns"]} page */
  function append(page) {
    turns.append(...page.turns.map((turn) => shownTurn(turn, harness, turn.number === sought)));
    after = page.turns.at(-1)?.number ?? after;
    more.hidden = !page.more;
  }

  refresher(element, ask, (page) => {
    if (page.turns.length === 0 && !fromStart) {
      return fill(element, el("p", "soft", "No turns are kept of this session, only its summary."), longText(summary));
    }
    fill(element, fromStart, turns, more);
    append(page);
    turns.querySelector(".sought")?.scrollIntoView({ block: "nearest" });
  })();
  return element;
}

/** @type {(turn: Turn, harness: string, isSought: boolean) => HTMLElement} */
function shownTurn({ kind, at, text, failed }, harness, isSought) {
  const className = `turn ${kind} ${isSought ? "sought" : ""}`;
  if (kind === "command" || kind === "edit") {
    const verb = el("span", "soft", kind === "edit" ? "Edited" : "Ran");
    return el("li", `${className} work`, verb, el("code", "", text), failed && badge("failed", "bad"));
  }
  const speakers = { user: "You", assistant: harness, compaction: "Compacted", summary: "Summary", withdrawn: "Withdrawn" };
  const time = el("time", { dateTime: at }, new Date(at).toLocaleTimeString([], { timeStyle: "short" }));
  return el("li", className, el("div", "row about", el("strong", "", speakers[kind]), time), longText(text));
}
