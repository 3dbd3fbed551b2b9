// Filling a part of the page from the server, when answers may be slow and come out of order.

import { notice } from "./controls.js";
import { el, fill } from "./dom.js";
import { reasonOf } from "./messages.js";

export const PAUSE_IN_TYPING_MS = 200;

/**
 * Gives a function that fills `region` anew, after a pause if it is given one. An answer that a later question has
 * overtaken is dropped. A failure takes the place of the old content, which would pass for the answer.
 * @template Answer
 * @param {HTMLElement} region
 * @param {() => Promise<Answer>} ask
 * @param {(answer: Answer) => void} show
 * @param {string} waiting What is said until the first answer.
 * @returns {(pause?: number) => Promise<void>}
 */
export function refresher(region, ask, show, waiting = "Loading…") {
  let latest = 0;
  fill(region, el("p", "empty", waiting));
  return async (pause = 0) => {
    const mine = ++latest;
    if (pause > 0) await new Promise((resolve) => setTimeout(resolve, pause));
    if (mine !== latest) return;
    region.ariaBusy = "true";
    const [result] = await Promise.allSettled([ask()]);
    if (mine !== latest) return;
    region.ariaBusy = null;
    if (result.status === "fulfilled") {
      show(result.value);
    } else {
      fill(region, notice([reasonOf(result.reason)], "bad"));
    }
  };
}
