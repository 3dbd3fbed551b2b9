// Signet's plugin for OpenCode 1. `signet install` writes this file, so edits are lost.

import { besidePrompt, callTool, capture, commandOf, harmless, hook, listTools, textOf } from "./signet-shim.mjs";

/**
 * @typedef {import("./signet-shim.mjs").Session} Session
 * @typedef {import("./signet-shim.mjs").Said} Said
 * @typedef {import("./signet-shim.mjs").Tool} Tool
 * @typedef {{id: string, type: string, text?: string, synthetic?: boolean, ignored?: boolean}} Part
 * @typedef {{id: string, time: {created: number}}} Info
 * @typedef {{info: Info, parts: Part[]}} Message
 * @typedef {{sessionID: string, model?: {id?: string, modelID?: string}}} Input
 * @typedef {{type: string, properties: {sessionID: string, status?: {type: string}}}} SessionEvent
 * @typedef {{sessionID: string, abort: AbortSignal, ask: (request: object) => Promise<void>}} ToolContext
 *
 * @typedef {object} Sessions
 * @property {(request: object) => Promise<{data?: {parentID?: string, title?: string}}>} get
 * @property {(request: object) => Promise<{data?: Message[]}>} messages
 */

/** OpenCode waits for a plugin without limit, and so would we for its server. */
const deadline = () => AbortSignal.timeout(5_000);

/** @param {Part[]} parts */
const spoken = (parts) => textOf(parts.filter((part) => !part.synthetic && !part.ignored));

/** @param {{client: {session: Sessions, tui: {showToast: (request: object) => Promise<unknown>}}, directory: string}} context */
export async function server({ client, directory }) {
  const tools = listTools({ cwd: directory });
  /** @type {Map<string, string>} For each session, the message from which the next capture starts. */
  const captureFrom = new Map();
  /** @type {Promise<unknown>} */
  let captures = Promise.resolve();

  /** @type {Map<string, {parentID?: string}>} A session's parent never changes, so one answer is enough. */
  const known = new Map();

  /** @type {(input: Input) => Promise<Session>} */
  const sessionOf = async ({ sessionID, model }) => {
    if (!known.has(sessionID)) {
      const found = await client.session.get({ path: { id: sessionID }, signal: deadline() }).catch(() => undefined);
      if (found?.data) known.set(sessionID, { parentID: found.data.parentID });
    }
    const session = { session_id: sessionID, cwd: directory, model: model?.id ?? model?.modelID };
    // Until OpenCode has answered, this may be a subagent.
    if (!known.has(sessionID)) return { ...session, role: "worker" };
    const parent = known.get(sessionID)?.parentID;
    return parent ? { ...session, role: "worker", parent: { session: parent, relation: "subagent" } } : session;
  };

  /** @type {(id: string, limit?: number) => Promise<Message[]>} */
  const newMessages = async (id, limit = 32) => {
    const { data = [] } = await client.session.messages({ path: { id }, query: { limit }, signal: deadline() });
    const start = data.findIndex(({ info }) => info.id === captureFrom.get(id));
    const startsEarlier = start < 0 && captureFrom.has(id) && data.length === limit;
    return startsEarlier ? newMessages(id, limit * 4) : data.slice(Math.max(start, 0));
  };

  /** @type {Set<string>} The sessions that have lost messages since their last capture. */
  const rewound = new Set();
  /** @type {Map<string, string>} For each session, its first prompt since the last capture. */
  const firstPrompts = new Map();

  /**
   * OpenCode deletes what was undone when the next prompt is sent, which leaves a gap before that prompt.
   * @type {(id: string) => Promise<Said[]>}
   */
  const rewindIn = async (id) => {
    const prompt = firstPrompts.get(id);
    firstPrompts.delete(id);
    if (!prompt || !rewound.delete(id)) return [];
    const { data = [] } = await client.session.messages({ path: { id }, query: {}, signal: deadline() });
    const place = data.findIndex(({ info }) => info.id === prompt);
    if (place < 0) return [];
    const after = data[place - 1]?.info.time.created ?? 0;
    return [{ by: "rewind", text: "", after, at: data[place].info.time.created }];
  };

  /** @type {(id: string) => Promise<Said[]>} */
  const titleOf = async (id) => {
    const found = await client.session.get({ path: { id }, signal: deadline() }).catch(() => undefined);
    const title = found?.data?.title;
    if (!title || /^(New|Child) session - \d/.test(title)) return [];
    return [{ by: "title", text: title, at: 0 }];
  };

  const captureNew = harmless(async (/** @type {string} */ sessionID, /** @type {boolean} */ hasEnded) => {
    const [session, messages] = await Promise.all([sessionOf({ sessionID }), newMessages(sessionID)]);
    const [rewind, title] = await Promise.all([rewindIn(sessionID).catch(() => []), titleOf(sessionID)]);
    await capture(session, [...rewind, ...messages.map((record) => ({ record })), ...title]);
    if (hasEnded) captureFrom.set(sessionID, messages[messages.length - 1].info.id);
  });

  /** @param {Tool} tool */
  const native = (tool) => ({
    description: tool.description,
    args: {},
    /** @type {(args: {command?: string, agent?: string}, context: ToolContext) => Promise<string>} */
    async execute(args, context) {
      const command = commandOf(tool, args);
      // Both the user's rules for the shell and the tool's own must let the command through.
      for (const permission of tool.runsCommands ? ["bash", tool.nativeName] : []) {
        await context.ask({ permission, patterns: [command], always: [], metadata: args });
      }
      return callTool(tool, args, await sessionOf(context), context.abort);
    },
  });

  return {
    tool: Object.fromEntries(tools.map((tool) => [tool.nativeName, native(tool)])),

    // Declared through `args`, every parameter would be required.
    "tool.definition": harmless(
      async (/** @type {{toolID: string}} */ { toolID }, /** @type {{jsonSchema: object}} */ output) => {
        output.jsonSchema = tools.find((tool) => tool.nativeName === toolID)?.parameters ?? output.jsonSchema;
      },
    ),

    // What no rule names, OpenCode allows.
    config: harmless(async (/** @type {{permission?: Record<string, unknown>}} */ config) => {
      for (const tool of tools.filter(({ runsCommands }) => runsCommands)) {
        (config.permission ??= {})[tool.nativeName] ??= "ask";
      }
    }),

    "experimental.chat.system.transform": harmless(
      async (/** @type {Input} */ input, /** @type {{system: string[]}} */ { system }) => {
        // The requests for a title or a summary have no `<env>`, and need no briefing.
        if (!input.sessionID || !system[0].includes("<env>")) return;
        const briefing = await hook("session-start", await sessionOf(input));
        if (briefing) system.push(briefing);
      },
    ),

    "chat.message": harmless(
      async (/** @type {Input} */ input, /** @type {{message: Info, parts: Part[]}} */ output) => {
        const [{ sessionID }, { message, parts }] = [input, output];
        if (!captureFrom.has(sessionID)) captureFrom.set(sessionID, message.id);
        if (!firstPrompts.has(sessionID)) firstPrompts.set(sessionID, message.id);
        const session = await sessionOf(input);
        // The briefing comes first, so that what it holds is not recalled as well.
        await hook("session-start", session);
        const text = await besidePrompt({ ...session, prompt: spoken(parts) }, (notice) =>
          client.tui.showToast({ body: { message: notice, variant: "info" }, signal: deadline() }),
        );
        const id = `${parts[parts.length - 1].id}signet`;
        const part = { id, sessionID, messageID: message.id, type: "text", text, synthetic: true };
        if (text) parts.push(part);
      },
    ),

    // Unlike the event that follows a compaction, this is awaited, so the next request cannot overtake it.
    "experimental.session.compacting": harmless(async (/** @type {Input} */ input) => {
      await hook("compaction-complete", await sessionOf(input));
    }),

    event: harmless(async (/** @type {{event: SessionEvent}} */ { event }) => {
      const { sessionID, status } = event.properties;
      if (event.type === "message.removed") rewound.add(sessionID);
      // At a usage limit OpenCode keeps trying, so the session is not idle when the user turns to another harness.
      const isWaiting = event.type === "session.status" && status?.type === "retry";
      const hasEnded = event.type === "session.idle";
      if (isWaiting || hasEnded) captures = captures.then(() => captureNew(sessionID, hasEnded));
    }),

    // Events are not awaited, and `opencode run` would exit in the middle of a capture.
    dispose: () => captures,
  };
}
