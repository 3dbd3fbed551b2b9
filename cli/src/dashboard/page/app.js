// Shows the view that the address names.

import { agents } from "./agents.js";
import { get } from "./api.js";
import { briefing } from "./briefing.js";
import { edits, el, empty, fill, mayDiscard } from "./dom.js";
import { editor } from "./editor.js";
import { harnesses } from "./harnesses.js";
import { memory } from "./memory.js";

/** @type {Map<string, (overview: import("./api.js").Overview) => Promise<HTMLElement[]>>} */
const views = new Map(Object.entries({ briefing, editor, agents, memory, harnesses }));
const main = document.getElementsByTagName("main")[0];
let current = "";

async function show() {
  const name = views.has(location.hash.slice(1)) ? location.hash.slice(1) : "briefing";
  if (!mayDiscard()) return history.replaceState(null, "", `#${current}`);
  current = name;
  edits.unsaved = () => false;
  for (const link of document.getElementsByTagName("a")) link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
  const content = await get("overview")
    .then(views.get(name))
    .catch((error) => [el("div", "card", empty("This view cannot be shown", error.message))]);
  if (current === name) fill(main, ...content);
}

addEventListener("hashchange", show);
addEventListener("beforeunload", (event) => edits.unsaved() && event.preventDefault());
await show();
