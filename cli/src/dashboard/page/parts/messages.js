// The outcome of an action. It floats over the page, so it is in view wherever the user has scrolled to.

import { el, fill } from "./dom.js";
import { sentence, withCode } from "./words.js";

const PLAIN_NEWS_LASTS_MS = 6000;

const place = el("div", { className: "messages", role: "status" });
document.body.append(place);

/**
 * It stays until the next one, unless it is good news that offers nothing.
 * @param {string[]} lines
 * @param {Tone} tone
 * @param {Child} [offer] Such as a button that undoes the action.
 */
export function announce(lines, tone = "good", offer) {
  const close = el("button", { className: "close", ariaLabel: "Dismiss", onclick: () => fill(place) }, "×");
  const text = el("div", "", ...lines.map((line) => el("p", "", ...withCode(sentence(line)))));
  const message = el("div", `message ${tone}`, text, offer, close);
  fill(place, message);
  if (tone === "good" && !offer) setTimeout(() => message.remove(), PLAIN_NEWS_LASTS_MS);
}

/** @type {(done: string, warnings: Warning[], offer?: Child) => void} */
export function announceWithWarnings(done, warnings, offer) {
  const lines = warnings.flatMap(({ message, hint }) => (hint ? [message, hint] : [message]));
  announce([done, ...lines], warnings.length > 0 ? "warn" : "good", offer);
}

/** @type {(report: ErasureReport) => void} */
export const announceErasure = ({ lines, is_complete }) => announce(lines, is_complete ? "good" : "warn");

/** @type {(error: unknown) => string} */
export const reasonOf = (error) => (error instanceof Error ? error.message : String(error)).split("\n").map(sentence).join("\n");

/** @type {(error: unknown) => void} */
export const complain = (error) => announce(reasonOf(error).split("\n"), "bad");

export const withdrawComplaint = () => place.querySelector(".bad")?.remove();
