// The memories of every project: finding, adding and changing them.

import { amended, go, link } from "../parts/address.js";
import { get, post } from "../parts/api.js";
import { button, card, empty, heading } from "../parts/controls.js";
import { el, fill } from "../parts/dom.js";
import { hasUnsaved } from "../parts/drafts.js";
import { Filters, addOptions, byChoice, byDates, bySwitch, byText, byWords } from "../parts/filters.js";
import { announceWithWarnings, complain } from "../parts/messages.js";
import { PagedList } from "../parts/paged-list.js";
import { counted } from "../parts/words.js";
import { MemoryActions } from "./memory/actions.js";
import { MemoryForm, scopes } from "./memory/form.js";
import { MemoryRow } from "./memory/row.js";
import { Selection } from "./memory/selection.js";

/** @type {(overview: Overview) => View} */
export function memory(overview) {
  const filters = memoryFilters(overview);
  const actions = new MemoryActions({ afterChange, removeErased: (row) => row.closest("li")?.remove() });
  const selection = new Selection(actions);
  const adding = el("div");
  const list = new PagedList({
    noun: ["memory", "memories"],
    ask: (shown) => post("memories/list", { ...filters.chosen(), tags: withoutHashes(filters.chosen().tags), shown }),
    render: (found) => selection.add(new MemoryRow(overview, actions, found)),
    whenEmpty: () =>
      Object.keys(filters.chosen()).length > 0
        ? empty("Nothing matches", "Try other words, or fewer filters.")
        : empty("No memories yet", "Add one here, or ask an agent to remember something."),
  });

  async function reload() {
    selection.reset();
    await list.reload();
  }

  /** @param {boolean} wereAllShown */
  function afterChange(wereAllShown) {
    selection.refresh();
    return wereAllShown || hasUnsaved() ? list.recount() : reload();
  }

  function startAdding() {
    if (adding.hasChildNodes()) return adding.querySelector("textarea")?.focus();
    const project = String(filters.chosen().project ?? overview.project ?? "global");
    const place = card(el("h2", "", "New memory"));
    const form = new MemoryForm(overview, { project }, {
      saved: (answer) => ("is_new" in answer ? showAdded(answer) : actions.showEdit(answer)),
      closed: () => place.remove(),
    });
    place.append(form.element);
    fill(adding, place);
    form.focus();
  }

  /** @param {Posts["memories/add"]} answer */
  async function showAdded({ memory: added, is_new, close, warnings }) {
    await afterChange(false);
    const closeOnes = close > 0 && link("review", { project: added.project }, `Review ${counted(close, "close one")}`);
    const show = button("Show it", () => go(amended({ query: added.id })), "small");
    const done = `${is_new ? "Remembered" : "Already remembered"} as \`${added.id}\`.`;
    announceWithWarnings(done, warnings, closeOnes || (!actions.shows(added.id) && show));
  }

  return {
    content: [
      heading("Memory", "What you and your agents have stored, in every project.", button("Add a memory", startAdding, "primary")),
      adding,
      filters.element,
      card(el("div", "toolbar", selection.element, list.count), list.element),
    ],
    follow(params) {
      filters.show(params);
      fill(adding);
      return reload();
    },
  };
}

/** Rows show a tag as `#db`, so that is how people type it. @param {unknown} tags */
const withoutHashes = (tags) => (typeof tags === "string" ? tags.replaceAll(/(^|,)\s*#/g, "$1") : undefined);

/** @param {Overview} overview */
function memoryFilters(overview) {
  const [type, origin] = [byChoice("type", "Type", []), byChoice("who", "Origin", [])];
  get("memories/labels")
    .then(({ types, origins }) => {
      addOptions(type.control, types);
      addOptions(origin.control, origins);
    })
    .catch(complain);
  return new Filters(
    [
      byWords("Words, a question or an id"),
      byChoice("project", "Project", scopes(overview)),
      type,
      origin,
      byText("tags", "Tags", "Any"),
      ...byDates(),
      bySwitch("pinned", "Pinned"),
      bySwitch("forgotten", "Forgotten"),
    ],
    { selected: null },
  );
}
