// Editing the system prompt, the persona and the identity files, with the result beside them.

import { link } from "../parts/address.js";
import { get } from "../parts/api.js";
import { heading } from "../parts/controls.js";
import { el, fill } from "../parts/dom.js";
import { refresher } from "../parts/latest.js";
import { SourceForm } from "./editor/form.js";
import { SOURCES } from "./editor/sources.js";

/** @type {() => View} */
export function editor() {
  let [source] = SOURCES;
  const tabs = SOURCES.map(({ name, title }) => link("editor", { source: name }, title));
  const body = el("div");
  const ask = () => get("source", { source: source.name });
  const load = refresher(body, ask, (loaded) => fill(body, new SourceForm(source, loaded).element));
  return {
    content: [
      heading("Editor", "Changes reach the next session in every harness, with no reinstall."),
      el("nav", { className: "tabs", ariaLabel: "Sources" }, ...tabs),
      body,
    ],
    follow(params) {
      source = SOURCES.find(({ name }) => name === params.get("source")) ?? SOURCES[0];
      tabs.forEach((tab, at) => (tab.ariaCurrent = SOURCES[at] === source ? "true" : null));
      // What is typed into the old text would be lost when the new one comes.
      fill(body);
      return load();
    },
  };
}
