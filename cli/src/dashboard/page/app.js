// Shows the view that the address names.

import { current, link, onChange } from "./parts/address.js";
import { get } from "./parts/api.js";
import { button, card, empty } from "./parts/controls.js";
import { el, fill } from "./parts/dom.js";
import { complain, reasonOf } from "./parts/messages.js";
import { agents } from "./views/agents.js";
import { briefing } from "./views/briefing.js";
import { editor } from "./views/editor.js";
import { harnesses } from "./views/harnesses.js";
import { memory } from "./views/memory.js";
import { projects } from "./views/projects.js";
import { review } from "./views/review.js";
import { sessions } from "./views/sessions.js";
import { sync } from "./views/sync.js";

/** @type {{name: string, title: string, build: (overview: Overview) => View}[]} */
const VIEWS = [
  { name: "briefing", title: "Briefing", build: briefing },
  { name: "editor", title: "Editor", build: editor },
  { name: "agents", title: "Agents", build: agents },
  { name: "memory", title: "Memory", build: memory },
  { name: "review", title: "Review", build: review },
  { name: "sessions", title: "Sessions", build: sessions },
  { name: "projects", title: "Projects", build: projects },
  { name: "sync", title: "Import & sync", build: sync },
  { name: "harnesses", title: "Harnesses", build: harnesses },
];

const [main] = document.getElementsByTagName("main");
const [nav] = document.getElementsByTagName("nav");

/** @type {{name: string, view?: View} | undefined} */
let shown;

async function show() {
  const wanted = VIEWS.find(({ name }) => name === current().view) ?? VIEWS[0];
  if (shown?.name !== wanted.name) await open(wanted);
  await shown?.view?.follow(current().params);
}

/** @param {(typeof VIEWS)[number]} wanted */
async function open({ name, title, build }) {
  /** @type {NonNullable<typeof shown>} */
  const opening = { name };
  shown = opening;
  document.title = `${title} · Signet`;
  for (const anchor of nav.getElementsByTagName("a")) anchor.ariaCurrent = anchor.hash === `#${name}` ? "page" : null;
  fill(main);
  try {
    const overview = await get("overview");
    if (shown !== opening) return;
    opening.view = build(overview);
    fill(main, ...opening.view.content);
  } catch (error) {
    if (shown !== opening) return;
    fill(main, card(empty("This view cannot be shown", reasonOf(error)), el("div", "", button("Try again", showAnew))));
  }
}

function showAnew() {
  shown = undefined;
  return show();
}

fill(nav, ...VIEWS.map(({ name, title }) => link(name, {}, title)));
onChange(() => show().catch(complain));
show().catch(complain);
