// Signet's plugin for OpenCode 2. `signet install` writes this file, so edits are lost.

import { callTool, capture, commandOf, harmless, hook, listTools } from "./signet-shim.mjs";

/**
 * @typedef {import("./signet-shim.mjs").Session} Session
 * @typedef {import("./signet-shim.mjs").Said} Said
 * @typedef {import("./signet-shim.mjs").Tool} Tool
 * @typedef {{type: "text", text: string}} Text
 * @typedef {{sessionID: string}} Target
 * @typedef {{type: string, time: {created: number}}} Message
 * @typedef {{parentID?: string, fork?: Target, title?: string, location: {directory: string}}} Info
 * @typedef {Target & {prompt: {text: string}, metadata?: object}} Prompt
 * @typedef {Target & {model: {id: string}, system: Text[], messages: {content: Text[], metadata?: {signet?: string}}[]}} Request
 * @typedef {Target & {agent: string, messageID: string, id: string, signal: AbortSignal}} Call
 * @typedef {{agent?: string, action: string, effect: string}} Evaluation
 *
 * @typedef {object} Context
 * @property {{version: string}} app
 * @property {{directory: string}} location
 * @property {{get: (agent: {agentID: string}) => Promise<{data: {permissions: {action: string}[]}}>}} agent
 * @property {{subscribe: (options: object) => AsyncIterable<{type: string, created: number, data: Target}>}} event
 * @property {{transform: (edit: (tools: {add: (tool: object) => void}) => void) => Promise<unknown>}} tool
 * @property {Permissions} permission
 * @property {Sessions} session
 *
 * @typedef {object} Permissions
 * @property {(request: object) => Promise<void>} assert
 * @property {(name: "evaluate", handler: (evaluation: Evaluation) => Promise<void>) => Promise<unknown>} hook
 *
 * @typedef {object} Sessions
 * @property {(target: Target) => Promise<Info>} get
 * @property {(target: Target) => Promise<Message[]>} context The messages since the last compaction.
 * @property {(name: string, handler: (event: Prompt & Request) => Promise<unknown>) => Promise<unknown>} hook
 */

const ENDINGS = new Set(["succeeded", "failed", "interrupted"].map((end) => `session.execution.${end}`));

/**
 * @param {Context} opencode
 * @param {Target & {model?: {id: string}}} target
 * @returns {Promise<Session>}
 */
async function sessionOf(opencode, { sessionID, model }) {
  const info = await opencode.session.get({ sessionID }).catch(() => undefined);
  const session = { session_id: sessionID, cwd: (info ?? opencode).location.directory, model: model?.id };
  // Unless OpenCode answers, this may be a subagent.
  if (!info) return { ...session, role: "worker" };
  if (info.parentID) return { ...session, role: "worker", parent: { session: info.parentID, relation: "subagent" } };
  return info.fork ? { ...session, parent: { session: info.fork.sessionID, relation: "fork" } } : session;
}

/** Hands over the turns of the sessions that were prompted here. */
class Captures {
  /** @type {Map<string, number>} For each session, the time from which its messages are new. */
  #since = new Map();
  /** @type {Map<string, Said[]>} What was undone, until the turn that replaces it ends. */
  #rewinds = new Map();
  /** @type {Promise<unknown>} */
  #done = Promise.resolve();

  /** @param {Context} opencode */
  constructor(opencode) {
    this.opencode = opencode;
  }

  /** @param {string} sessionID */
  notePrompt(sessionID) {
    if (!this.#since.has(sessionID)) this.#since.set(sessionID, Date.now());
  }

  /**
   * OpenCode deletes what was undone when the next prompt is sent, which leaves a gap before that time.
   * @param {string} sessionID
   * @param {number} at
   */
  noteRewind(sessionID, at) {
    return this.#inTurn(async () => {
      const times = (await this.opencode.session.context({ sessionID })).map(({ time }) => time.created);
      const after = Math.max(0, ...times.filter((time) => time < at));
      this.#rewinds.set(sessionID, [...(this.#rewinds.get(sessionID) ?? []), { by: "rewind", text: "", after, at }]);
    });
  }

  /**
   * @param {string} sessionID
   * @param {{hasEnded: boolean}} turn
   */
  take(sessionID, { hasEnded }) {
    return this.#inTurn(async () => {
      const since = this.#since.get(sessionID);
      if (since === undefined) return;
      const all = await this.opencode.session.context({ sessionID });
      const messages = all.filter(({ type, time }) => time.created >= since && type !== "idle");
      if (messages.length === 0) return;
      const { title } = await this.opencode.session.get({ sessionID });
      /** @type {Said[]} */
      const said = [...(this.#rewinds.get(sessionID) ?? []), ...messages.map((record) => ({ record }))];
      if (title) said.push({ by: "title", text: title, at: 0 });
      this.#rewinds.delete(sessionID);
      await capture(await sessionOf(this.opencode, { sessionID }), said);
      if (hasEnded) this.#since.set(sessionID, Math.max(...messages.map(({ time }) => time.created)) + 1);
    });
  }

  /** A server that ends may do so before the last turn's event. */
  takeAll() {
    return Promise.all([...this.#since.keys()].map((sessionID) => this.take(sessionID, { hasEnded: true })));
  }

  /** @param {() => Promise<void>} work */
  #inTurn(work) {
    return (this.#done = this.#done.then(harmless(work)));
  }
}

/** @param {Context} opencode */
async function registerTools(opencode) {
  const tools = listTools({ cwd: opencode.location.directory });

  // What no rule names, OpenCode allows.
  await opencode.permission.hook("evaluate", async (evaluation) => {
    const { agent: agentID = "", action, effect } = evaluation;
    if (effect !== "allow" || !tools.some((tool) => tool.runsCommands && tool.nativeName === action)) return;
    const agent = await opencode.agent.get({ agentID }).catch(() => undefined);
    if (!agent?.data.permissions.some((rule) => rule.action === action)) evaluation.effect = "ask";
  });

  /** @param {Tool} tool */
  const native = (tool) => ({
    name: tool.nativeName,
    description: tool.description,
    input: tool.parameters,
    // Otherwise the model could reach it only from a script.
    options: { codemode: false },
    /** @type {(args: {command?: string, agent?: string}, call: Call) => Promise<object>} */
    async execute(args, { sessionID, agent, messageID, id, signal }) {
      // Both the user's rules for the shell and the tool's own must let the command through.
      for (const action of tool.runsCommands ? ["shell", tool.nativeName] : []) {
        const [resources, source] = [[commandOf(tool, args)], { type: "tool", messageID, id }];
        await opencode.permission.assert({ sessionID, agent, action, resources, metadata: args, source });
      }
      return { content: await callTool(tool, args, await sessionOf(opencode, { sessionID }), signal) };
    },
  });
  await opencode.tool.transform((editor) => tools.forEach((tool) => editor.add(native(tool))));
}

/**
 * @param {Context} opencode
 * @returns {Promise<(() => Promise<unknown>) | undefined>} What to do when OpenCode lets go of the plugin.
 */
export async function setup(opencode) {
  // Late releases of OpenCode 1 call this too, with only a part of the context.
  if (!opencode.session?.hook) return undefined;
  const captures = new Captures(opencode);
  /** @type {Sessions["hook"]} */
  const on = (name, handler) => opencode.session.hook(name, harmless(handler));
  /** @param {Session} session */
  const briefingFor = (session) => hook("session-start", { ...session, harness_version: opencode.app.version });

  /** @param {Request} request */
  const addTo = async (request) => {
    for (const [place, message] of request.messages.entries()) {
      const text = message.metadata?.signet;
      if (text) request.messages[place] = { ...message, content: [...message.content, { type: "text", text }] };
    }
    const text = await briefingFor(await sessionOf(opencode, request));
    if (text) request.system.push({ type: "text", text });
  };

  await registerTools(opencode);
  await on("context", addTo);

  await on("prompt", async (prompt) => {
    captures.notePrompt(prompt.sessionID);
    const session = await sessionOf(opencode, prompt);
    // The briefing comes first, so that what it holds is not recalled as well.
    await briefingFor(session);
    // As metadata it is stored, forked and undone with its prompt, and is never taken for the user's words.
    const signet = await hook("user-prompt-submit", { ...session, prompt: prompt.prompt.text });
    if (signet) prompt.metadata = { ...prompt.metadata, signet };
  });

  await on("compaction", async (request) => {
    // The same start as the requests before keeps the provider's cache of use.
    await addTo(request);
    await captures.take(request.sessionID, { hasEnded: false });
    await hook("compaction-complete", await sessionOf(opencode, request));
  });

  // At a usage limit OpenCode keeps trying, so the session is not idle when the user turns to another harness.
  await on("retry", ({ sessionID }) => captures.take(sessionID, { hasEnded: false }));
  // This is awaited, but only follows a turn that went well. The events below are the opposite.
  await on("experimental.idle", ({ sessionID }) => captures.take(sessionID, { hasEnded: true }));

  const unloaded = new AbortController();
  void harmless(async () => {
    for await (const { type, created, data } of opencode.event.subscribe({ signal: unloaded.signal })) {
      if (type === "session.revert.committed") void captures.noteRewind(data.sessionID, created);
      if (ENDINGS.has(type)) void captures.take(data.sessionID, { hasEnded: true });
    }
  })();

  return () => {
    unloaded.abort();
    return captures.takeAll();
  };
}
