// The agents that tasks can be dispatched to.

import { amended, current, go, link, record } from "../parts/address.js";
import { get } from "../parts/api.js";
import { badge, button, card, empty, heading } from "../parts/controls.js";
import { el, fill } from "../parts/dom.js";
import { refresher } from "../parts/latest.js";
import { harnessTitle } from "../parts/words.js";
import { AgentForm } from "./agents/form.js";

/** @type {(overview: Overview) => View} */
export function agents(overview) {
  const [list, detail] = [el("div"), el("div")];

  /** Gives the one that the address names, else the first, unless it asks for a new one. @param {Agent[]} all */
  function showList(all) {
    const { params } = current();
    const wanted = params.get("agent") ?? all[0]?.name;
    const chosen = params.has("new") ? undefined : all.find(({ name }) => name === wanted);
    const none = empty("No agents yet", "An agent is a harness, a model and some guidance that you can hand a task to.");
    fill(list, ...all.map((agent) => choice(overview, agent, agent === chosen)), all.length === 0 && none);
    return chosen;
  }

  /** @param {Agent | undefined} agent */
  function showForm(agent) {
    const wanted = current().params.get("agent");
    if (wanted && !agent) return fill(detail, card(empty(`There is no agent ${wanted}`, "It may have been removed.")));
    const form = new AgentForm(overview, agent, {
      async saved({ name }) {
        if (!form.element.isConnected) return;
        record({ agent: name, new: null });
        showList(await get("agents"));
      },
      removed() {
        if (!form.element.isConnected) return;
        record({ agent: null });
        return load();
      },
      discarded: () => load(),
    });
    fill(detail, form.element);
    if (current().params.has("new")) form.focus();
  }

  const refresh = refresher(list, () => get("agents"), (all) => showForm(showList(all)));
  function load() {
    fill(detail);
    return refresh();
  }

  const add = button("New agent", () => go(amended({ agent: null, new: "yes" })), "primary");
  return {
    content: [
      heading("Agents", "Specialists that you, or your lead agent, can hand a task to with `signet dispatch`.", add),
      el("div", "split narrow-first", card(el("h2", "", "All agents"), list), detail),
    ],
    follow: load,
  };
}

/** @type {(overview: Overview, agent: Agent, isChosen: boolean) => HTMLElement} */
function choice(overview, { name, harness, type, description }, isChosen) {
  const title = el("span", "row", el("strong", "", name), badge(harnessTitle(overview, harness)), type && badge(type));
  const anchor = link("agents", { agent: name }, title, el("span", "soft clamp", description));
  return Object.assign(anchor, { className: "choice", ariaCurrent: isChosen ? "true" : null });
}
