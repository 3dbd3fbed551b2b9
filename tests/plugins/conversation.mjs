// What the stand-in hosts have in common. Each is `hosts/ID.mjs`, whose `start(user)` loads the installed plugin and
// gives a host. Its `turn(prompt)` plays one turn in the session `main`, and gives the request that the model would get:
// `system` is what the plugin added to the instructions, and `beside` what it put next to the prompt.

import { MEMORY, PROFILE, SOUL } from "./user.mjs";

export const BANNER = "[signet active]";

export const replyTo = (prompt) => `My answer to: ${prompt}`;

/** The turns that these prompts leave in the store. */
export const exchanges = (...prompts) => prompts.flatMap((prompt) => [prompt, replyTo(prompt)]);

export const count = (text, part) => text.split(part).length - 1;

export const textBlocks = (text) => [{ type: "text", text }];

let lastTime = 0;

/** The time of a new message, which is never that of the one before. */
export function nextTime() {
  lastTime = Math.max(lastTime + 1, Date.now());
  return lastTime;
}

/** Drops what plugins keep for the whole process, as a new process would. */
export function forgetSharedState() {
  for (const symbol of Object.getOwnPropertySymbols(globalThis)) {
    if (symbol.description.startsWith("signet")) delete globalThis[symbol];
  }
}

const ROLES = {
  "banner soul profile memory": "lead",
  "banner profile": "worker",
  "banner soul": "guest",
  banner: "flush",
  "": "none",
};

/** The role that a request was briefed for, judged by what it holds. Any other mixture is spelt out. */
export function roleOf({ system }) {
  const parts = Object.entries({ banner: BANNER, soul: SOUL, profile: PROFILE, memory: MEMORY });
  const held = parts.flatMap(([name, text]) => (system.includes(text) ? [name] : [])).join(" ");
  return ROLES[held] ?? held;
}
