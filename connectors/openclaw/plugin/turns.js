// Whose turn it is. OpenClaw shares a session between its owner and others, and tells each part of a
// plugin only some of who is speaking. `signet install` writes this file, so edits are lost.

import { shared } from "./signet-shim.mjs";

/**
 * @typedef {import("./signet-shim.mjs").Session} Session
 * @typedef {import("./signet-shim.mjs").Tool} Tool
 * @typedef {{name: string, path: string, content?: string, missing?: boolean}} WorkspaceFile
 * @typedef {{chatType?: string, spawnedBy?: string, sessionId?: string}} Entry
 * @typedef {(session: {agentId?: string, sessionKey: string}) => Entry | undefined} Lookup
 *
 * @typedef {object} Context What a hook or a tool factory is told.
 * @property {string} sessionKey
 * @property {string} [agentId]
 * @property {string} [sessionId]
 * @property {string} [workspaceDir]
 * @property {string} [modelId]
 * @property {string} [trigger]
 * @property {string} [senderId] Hooks only.
 * @property {{kind: string, sourceSessionKey?: string}} [inputProvenance] Hooks only.
 * @property {string} [requesterSenderId] Tool factories only.
 * @property {boolean} [senderIsOwner] Tool factories only.
 * @property {boolean} [sandboxed] Tool factories only.
 *
 * @typedef {object} Turn The latest turn of a session.
 * @property {boolean} [isGuest]
 * @property {boolean} [bornOfOwner] For a subagent: the turn that spawned it was not a guest's.
 * @property {string} [owner] The sender whom the tool factory last saw vouched for.
 * @property {boolean} [hasShell]
 * @property {Tool[]} [tools]
 * @property {WorkspaceFile[]} [files] What OpenClaw injects itself.
 * @property {WorkspaceFile[]} [withheld] What the briefing replaces.
 * @property {number} [after] The time of the last message before this turn.
 */

/** Far more sessions than are ever in flight. One that is forgotten is trusted less, never more. */
const REMEMBERED = 2_000;

const turns = shared("turns", () => /** @type {Map<string, Turn>} */ (new Map()));

/**
 * @param {string} sessionKey
 * @returns {Turn}
 */
export function turnOf(sessionKey) {
  const turn = turns.get(sessionKey) ?? {};
  turns.delete(sessionKey);
  turns.set(sessionKey, turn);
  const [oldest] = turns.keys();
  if (turns.size > REMEMBERED) turns.delete(oldest);
  return turn;
}

/**
 * @param {Context} context
 * @param {Entry | undefined} entry
 * @returns {boolean}
 */
function isGuest({ sessionKey, senderId, requesterSenderId, inputProvenance }, entry) {
  const turn = turnOf(sessionKey);
  if (entry?.chatType === "group" || entry?.chatType === "channel") return true;
  if (/:(group|channel):/.test(sessionKey)) return true;
  if (entry?.spawnedBy) return !turn.bornOfOwner;
  const sender = senderId ?? requesterSenderId;
  if (sender) return sender !== turn.owner;
  // A subagent's result starts a turn whose reply goes to whoever asked for it.
  const source = inputProvenance?.kind === "inter_session" && inputProvenance.sourceSessionKey;
  return source ? turnOf(source).isGuest !== false : false;
}

/**
 * Works out who is speaking as a turn starts, and remembers it for the rest of the turn.
 * @param {Context} context
 * @param {Lookup} lookup
 */
export function beginTurn(context, lookup) {
  const { agentId, sessionKey, senderIsOwner, requesterSenderId } = context;
  const turn = turnOf(sessionKey);
  if (requesterSenderId) turn.owner = senderIsOwner ? requesterSenderId : undefined;
  // Should the lookup throw, this stands.
  turn.isGuest = true;
  turn.isGuest = isGuest(context, lookup({ agentId, sessionKey }));
}

/**
 * @param {Context} context
 * @param {Lookup} lookup
 * @returns {Session}
 */
export function sessionOf({ agentId, sessionKey, sessionId, workspaceDir, modelId, trigger }, lookup) {
  const spawnedBy = lookup({ agentId, sessionKey })?.spawnedBy;
  const parent = spawnedBy && lookup({ sessionKey: spawnedBy })?.sessionId;
  // Before it compacts, OpenClaw runs a turn in which the agent saves its notes.
  const trusted = trigger === "memory" ? "flush" : spawnedBy ? "worker" : "lead";
  return {
    session_id: sessionId,
    cwd: workspaceDir,
    model: modelId,
    role: turnOf(sessionKey).isGuest === false ? trusted : "guest",
    ticket: /^agent:[^:]+:signet-([a-z0-9]+)$/i.exec(spawnedBy ?? sessionKey)?.[1],
    incognito: `${sessionKey} ${spawnedBy}`.includes(":incognito-"),
    parent: parent ? { session: parent, relation: "subagent" } : undefined,
  };
}
