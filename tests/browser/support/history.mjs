// Made-up memories, and past sessions as Claude Code keeps them.

/** @typedef {import("./user.mjs").User} User */

const START = Date.UTC(2026, 0, 1);

/**
 * `m0` is the oldest.
 * @param {number} count
 * @param {(number: number) => object} fields
 */
export const numberedMemories = (count, fields = () => ({})) =>
  Array.from({ length: count }, (_, number) => ({
    id: `m${number}`,
    content: `Note number ${number}`,
    created_at: new Date(START + number * 60_000).toISOString(),
    ...fields(number),
  }));

/**
 * Writes a transcript, for `signet session import` to find. A higher `number` is a later session.
 * @param {User} user
 * @param {{number: number, said: string[], title?: string, cwd?: string}} session The user and the agent speak in turn.
 */
export function writeSession(user, { number, said, title, cwd = user.project }) {
  const sessionId = `session-${number}`;
  /** @type {object[]} */
  const rows = said.map((text, at) => {
    const role = at % 2 ? "assistant" : "user";
    const timestamp = new Date(START + number * 3_600_000 + at * 1000).toISOString();
    return { type: role, uuid: `${sessionId}-${at}`, sessionId, cwd, timestamp, message: { role, content: [{ type: "text", text }] } };
  });
  if (title) rows.push({ type: "custom-title", customTitle: title, sessionId });
  user.write(`.claude/projects/all/${sessionId}.jsonl`, rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
}
