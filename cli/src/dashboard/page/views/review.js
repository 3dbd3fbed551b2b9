// Pairs of memories that speak of the same thing, of which one may have outdated the other.

import { post } from "../parts/api.js";
import { badge, button, card, empty, heading } from "../parts/controls.js";
import { el, fill } from "../parts/dom.js";
import { Filters, byChoice, byDates } from "../parts/filters.js";
import { PagedList } from "../parts/paged-list.js";
import { number } from "../parts/words.js";
import { MemoryActions } from "./memory/actions.js";
import { scopes } from "./memory/form.js";
import { MemoryRow } from "./memory/row.js";

/** @type {(overview: Overview) => View} */
export function review(overview) {
  const filters = new Filters([byChoice("project", "Project", scopes(overview)), ...byDates()]);
  // Comparing is slow, so the list stays as it was found while its pairs are settled.
  const actions = new MemoryActions({ afterChange() {}, removeErased: (row) => row.replaceWith(el("p", "soft", "It has been erased.")) });
  const reach = el("p", "soft");

  /** @param {string[]} shown */
  async function ask(shown) {
    const page = await post("pairs/list", { ...filters.chosen(), shown });
    const older = "Set “To” to reach older ones.";
    fill(reach, page.compared !== null && `The newest ${number(page.compared)} were compared with the rest. ${older}`);
    return page;
  }

  /** @param {Pair} pair */
  function render({ older, newer }) {
    /** @type {(label: string, memory: Memory) => HTMLElement} */
    const side = (label, memory) => el("div", "side", el("h3", "", label), new MemoryRow(overview, actions, memory).element);
    const verdict = el("div", "row");
    const keepBoth = async () => {
      await post("pairs/keep", { ids: [older.id, newer.id] });
      fill(verdict, badge("both kept", "good"));
    };
    fill(verdict, button("Keep both", keepBoth, "small"));
    return el("li", "stack", el("div", "split stretch", side("Older", older), side("Newer", newer)), verdict);
  }

  const list = new PagedList({
    noun: ["pair", "pairs"],
    ask,
    render,
    whenEmpty: () => empty("No two memories are close", "There is nothing to settle here."),
    waiting: "Comparing the memories…",
  });
  return {
    content: [
      heading("Review", "Memories that speak of the same thing. Forget one that no longer holds, or keep both."),
      filters.element,
      card(el("div", "row apart", list.count, reach), list.element),
    ],
    follow(params) {
      filters.show(params);
      return list.reload();
    },
  };
}
