// The address holds the view, its filters and its selection, as in `#memory?project=global&query=deploy`.

import { el } from "./dom.js";
import { mayDiscard } from "./drafts.js";

/** @typedef {Record<string, string | null | undefined>} Params One that is empty is left out. */

/** That of what is on show. The browser's own is ahead of it while the user is asked about a draft. */
let address = location.hash;
let show = () => {};

export function current() {
  const [view, query] = address.slice(1).split(/\?(.*)/);
  return { view, params: new URLSearchParams(query) };
}

/** @param {() => void} listener */
export function onChange(listener) {
  show = listener;
}

/** @type {(view: string, params: Params) => string} */
function addressOf(view, params) {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(params)) {
    if (value) query.set(name, value);
  }
  return query.size > 0 ? `#${view}?${query}` : `#${view}`;
}

/** The present address with these changes. @type {(changes: Params) => string} */
export const amended = (changes) => addressOf(current().view, { ...Object.fromEntries(current().params), ...changes });

/**
 * Gives false if the user would rather keep a draft.
 * @param {string} target
 * @param {"pushState" | "replaceState"} entry Whether Back returns to the present address, or skips it.
 */
export async function go(target, entry = "pushState") {
  if (target === address) return true;
  if (!(await mayDiscard())) return false;
  address = target;
  history[entry](null, "", target);
  show();
  return true;
}

/** Writes into the address what the view shows already. @param {Params} changes */
export function record(changes) {
  address = amended(changes);
  history.replaceState(null, "", address);
}

/** @type {(view: string, params: Params, ...children: Child[]) => HTMLAnchorElement} */
export const link = (view, params, ...children) => el("a", { href: addressOf(view, params) }, ...children);

/** A link to the address with these changes, as it is when the link is used. @type {(changes: Params, ...children: Child[]) => HTMLAnchorElement} */
export function amendingLink(changes, ...children) {
  const anchor = el("a", { href: amended(changes) }, ...children);
  for (const use of ["pointerenter", "click"]) anchor.addEventListener(use, () => (anchor.href = amended(changes)));
  return anchor;
}

addEventListener("click", (event) => {
  const anchor = event.target instanceof Element && event.target.closest("a");
  const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey;
  if (!anchor || opensElsewhere) return;
  event.preventDefault();
  go(anchor.hash);
});

addEventListener("popstate", async () => {
  if (location.hash === address) return;
  if (await mayDiscard()) {
    address = location.hash;
    show();
  } else {
    history.pushState(null, "", address || "#");
  }
});
