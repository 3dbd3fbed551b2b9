// Whose turn it is. OpenClaw shares a session between its owner and others, and tells each part of a
// plugin only some of who is speaking. `signet install` writes this file, so edits are lost.

import { shared } from "./signet-shim.mjs";

/**
 * @typedef {import("./signet-shim.mjs").Session} Session
 * @typedef {{name: string, path: string, content?: string, missing?: boolean}} WorkspaceFile
 * @typedef {{chatType?: string, spawnedBy?: string, sessionId?: string, label?: string, displayName?: string}} Entry
 * @typedef {(session: {agentId?: string, sessionKey: string}) => Entry | undefined} Lookup
 *
 * @typedef {object} Context What a hook or a tool factory is told.
 * @property {string} sessionKey
 * @property {string} [agentId]
 * @property {string} [sessionId]
 * @property {string} [workspaceDir]
 * @property {string} [modelId]
 * @property {string} [trigger]
 * @property {string} [channel] Hooks only.
 * @property {string} [senderId] Hooks only.
 * @property {{kind: string, sourceSessionKey?: string}} [inputProvenance] Hooks only.
 * @property {string} [requesterSenderId] Tool factories only.
 * @property {boolean} [senderIsOwner] Tool factories only.
 * @property {string} [messageChannel] Tool factories only.
 * @property {boolean} [sandboxed] Tool factories only.
 *
 * @typedef {object} Turn The latest turn of a session.
 * @property {boolean} [seemsGuest]
 * @property {boolean} [isGuest]
 * @property {Set<string>} [guestErrands] Guests' subagents that have yet to report back.
 * @property {boolean} [bornOfOwner] For a subagent: the turn that spawned it was not a guest's.
 * @property {string} [owner] The sender whom the tool factory last saw vouched for.
 * @property {boolean} [hasShell]
 * @property {WorkspaceFile[]} [files] What OpenClaw injects itself.
 * @property {WorkspaceFile[]} [withheld] What the briefing replaces.
 * @property {string} [promptKey] The key under which OpenClaw stored the latest prompt.
 * @property {number} [after] The time of the last message before the turn that is running.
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
 * What the chat, the sender or a subagent's origin settles, if anything.
 * @param {Context} context
 * @param {Lookup} lookup
 * @returns {boolean | undefined}
 */
function isGuest({ agentId, sessionKey, senderId, requesterSenderId, channel, messageChannel }, lookup) {
  const [turn, entry] = [turnOf(sessionKey), lookup({ agentId, sessionKey })];
  if (entry?.chatType === "group" || entry?.chatType === "channel") return true;
  if (/:(group|channel):/.test(sessionKey)) return true;
  if (entry?.spawnedBy) return !turn.bornOfOwner;
  // Web chat is never flagged as the owner's, but takes the gateway's own credentials.
  if ((channel ?? messageChannel) === "webchat") return false;
  const sender = senderId ?? requesterSenderId;
  return sender ? sender !== turn.owner : undefined;
}

/**
 * The first look at a turn, from the tool factory, which alone is told who owns the agent.
 * @param {Context} context
 * @param {Lookup} lookup
 * @returns {boolean}
 */
export function seemsGuest(context, lookup) {
  const { sessionKey, senderIsOwner, requesterSenderId } = context;
  const turn = turnOf(sessionKey);
  if (requesterSenderId) turn.owner = senderIsOwner ? requesterSenderId : undefined;
  const mayAnswerErrand = !senderIsOwner && Boolean(turn.guestErrands?.size);
  turn.seemsGuest = isGuest(context, lookup) ?? mayAnswerErrand;
  return turn.seemsGuest;
}

/**
 * The last word on a turn, from the prompt hook, which alone is told what started it.
 * @param {Context} context
 * @param {Lookup} lookup
 */
export function settleSpeaker(context, lookup) {
  const { sessionKey, inputProvenance } = context;
  const turn = turnOf(sessionKey);
  // Should the lookup throw, this stands.
  turn.isGuest = true;
  // A subagent's result starts a turn whose reply goes to whoever asked for it.
  const source = inputProvenance?.kind === "inter_session" ? inputProvenance.sourceSessionKey : undefined;
  if (source) turn.guestErrands?.delete(source);
  turn.isGuest = isGuest(context, lookup) ?? (source !== undefined && turnOf(source).isGuest !== false);
}

/**
 * A subagent is trusted as far as the turn that spawned it.
 * @param {string} parentKey
 * @param {string} childKey
 */
export function noteSubagent(parentKey, childKey) {
  const parent = turnOf(parentKey);
  if (parent.isGuest === false) turnOf(childKey).bornOfOwner = true;
  else (parent.guestErrands ??= new Set()).add(childKey);
}

/**
 * @param {Context} context
 * @param {Lookup} lookup
 * @param {boolean} [asGuest]
 * @returns {Session}
 */
export function sessionOf({ agentId, sessionKey, sessionId, workspaceDir, modelId, trigger }, lookup, asGuest) {
  const turn = turnOf(sessionKey);
  const spawnedBy = lookup({ agentId, sessionKey })?.spawnedBy;
  const parent = spawnedBy && lookup({ sessionKey: spawnedBy })?.sessionId;
  // Before it compacts, OpenClaw runs a turn in which the agent saves its notes.
  const trusted = trigger === "memory" ? "flush" : spawnedBy ? "worker" : "lead";
  return {
    session_id: sessionId,
    cwd: workspaceDir,
    model: modelId,
    role: (asGuest ?? turn.isGuest ?? turn.seemsGuest ?? true) ? "guest" : trusted,
    ticket: /^agent:[^:]+:signet-([a-z0-9]+)$/i.exec(spawnedBy ?? sessionKey)?.[1],
    incognito: `${sessionKey} ${spawnedBy}`.includes(":incognito-"),
    parent: parent ? { session: parent, relation: "subagent" } : undefined,
  };
}
