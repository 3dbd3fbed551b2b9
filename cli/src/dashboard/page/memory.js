// Memories and captured sessions, a page at a time.

import { get, post } from "./api.js";
import { Notice, badge, button, el, empty, field, fill, heading, live, press } from "./dom.js";
import { sessions } from "./sessions.js";

/**
 * @typedef {object} Memory
 * @property {string} id
 * @property {string} content
 * @property {string} type
 * @property {string[]} tags
 * @property {boolean} pinned
 * @property {boolean} forgotten
 * @property {string | null} project
 * @property {string} created
 * @property {number} version
 */

/** @type {() => Promise<HTMLElement[]>} */
export async function memory() {
  const [tabs, body] = [el("div", "row"), el("div", "stack")];
  const tab = (/** @type {string} */ label, /** @type {() => HTMLElement} */ view) => {
    const choice = button(label, () => [press(tabs, choice), fill(body, view())]);
    return choice;
  };
  fill(tabs, tab("Memories", memories), tab("Sessions", sessions));
  tabs.querySelector("button")?.click();
  return [heading("Memory", "What your agents have stored and said, in every project."), tabs, body];
}

/** @type {() => HTMLElement} */
function memories() {
  const [notice, list] = [new Notice(), el("ul", "list")];
  const query = el("input", { type: "search", placeholder: "Words to look for" });
  const more = button("Show more", () => notice.attempt(() => ask(list.children.length).then(append)));
  const nothing = el("div");
  more.hidden = true;

  /** @type {(offset: number) => Promise<{items: Memory[], more: boolean}>} */
  const ask = (offset) => get("memories", { query: query.value, offset: String(offset) });
  /** @param {{items: Memory[], more: boolean}} page */
  const append = (page) => {
    list.append(...page.items.map(item));
    more.hidden = !page.more;
    const why = query.value.trim()
      ? empty("Nothing matches", "Try other words.")
      : empty("No memories yet", 'Ask an agent to remember something, or run `signet remember "TEXT"`.');
    fill(nothing, list.children.length === 0 && why);
  };
  const search = live(() => ask(0), (page) => [fill(list), append(page)], notice);
  query.addEventListener("input", () => search());
  search(0);
  return el("section", "card", field("Search", query), notice.element, list, nothing, more);
}

/** @type {(first: Memory) => HTMLElement} */
function item(first) {
  const [row, notice] = [el("li", "stack"), new Notice()];

  /** @param {Memory} current */
  function show(current) {
    const { id, content, pinned, forgotten, version } = current;
    /** @type {(change: object) => Promise<void>} */
    const change = (what) =>
      notice.attempt(async () => {
        show(await post("memories/change", { id, version, ...what }));
        row.querySelector("button")?.focus();
      });
    const edit = () => {
      const area = el("textarea", { value: content, rows: 4, ariaLabel: "Content" });
      const save = button("Save", () => change({ content: area.value }), "small primary");
      fill(row, area, el("div", "row", save, button("Cancel", () => show(current), "small")), notice.element);
      area.focus();
    };
    const actions = forgotten
      ? [button("Undo", () => change({ forgotten: false }), "small")]
      : [
          button(pinned ? "Unpin" : "Pin", () => change({ pinned: !pinned }), "small"),
          button("Edit", edit, "small"),
          button("Forget", () => change({ forgotten: true }), "small danger"),
        ];
    const facts = el("span", "soft", [current.project ?? "global", current.created].join(" · "));
    const labels = [pinned && badge("pinned", "warn"), forgotten && badge("forgotten", "bad"), badge(current.type)];
    const about = el("span", "row", ...labels, ...current.tags.map((tag) => badge(`#${tag}`)), facts);
    const footer = el("div", "row apart", about, el("span", "row", ...actions));
    fill(row, el("p", forgotten ? "prose soft" : "prose", content), footer, notice.element);
  }

  show(first);
  return row;
}
