// The text of a briefing, with one section marked.

import { el, fill } from "./dom.js";

/** @type {(pane: HTMLElement, preview: Preview, marked?: string | null) => void} */
export function showBriefing(pane, { sections }, marked) {
  const spans = sections.map(({ name, text }) => el("span", name === marked ? "marked" : "", text));
  fill(pane, ...spans.flatMap((span, at) => [at > 0 && "\n\n", span]));
  const chosen = spans.find((span) => span.className);
  if (chosen) pane.scrollTop = chosen.offsetTop - 40;
}
