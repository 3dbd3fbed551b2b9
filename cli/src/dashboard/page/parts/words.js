// Numbers and Signet's own messages, as they are written on the page.

import { el } from "./dom.js";

/** @type {(count: number) => string} */
export const number = (count) => count.toLocaleString("en");

/** @type {(count: number, one: string, many?: string) => string} */
export const counted = (count, one, many = `${one}s`) => `${number(count)} ${count === 1 ? one : many}`;

/** @type {(count: number) => string} */
export const countedMemories = (count) => counted(count, "memory", "memories");

/** A message that was written to follow `error:`, as a sentence of its own. @type {(text: string) => string} */
export const sentence = (text) => text.replace(/^./, (first) => first.toUpperCase()).replace(/[^.?!]$/, "$&.");

/** What is between backticks becomes code. Never for stored text. @type {(text: string) => Child[]} */
export const withCode = (text) => text.split("`").map((part, at) => (at % 2 ? el("code", "", part) : part));

/** @type {(overview: Overview, id: string) => string} */
export const harnessTitle = ({ harnesses }, id) => harnesses.find((harness) => harness.id === id)?.title ?? id;
