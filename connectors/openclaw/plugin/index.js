// Signet's plugin for OpenClaw. `signet install` writes this file, so edits are lost.

import { readFileSync, realpathSync } from "node:fs";
import { dirname } from "node:path";

import { callTool, capture, harmless, hook, listTools, shared } from "./signet-shim.mjs";
import { noteSubagent, seemsGuest, sessionOf, settleSpeaker, turnOf } from "./turns.js";

/**
 * @typedef {import("./signet-shim.mjs").Said} Said
 * @typedef {{requesterSessionKey: string, toolAuthority?: {allows: (tool: string) => boolean}}} HookContext
 * @typedef {import("./turns.js").Context & HookContext} Context
 * @typedef {import("./turns.js").Lookup} Lookup
 * @typedef {import("./turns.js").WorkspaceFile} WorkspaceFile
 * @typedef {{role: string, timestamp: number, idempotencyKey?: string}} Message
 * @typedef {{prompt: string, currentUserMessage?: string, message: Message, messages: Message[]}} TurnEvent
 * @typedef {{toolName: string, params: object, childSessionKey: string}} CallEvent
 * @typedef {{context: {sessionKey: string, bootstrapFiles: WorkspaceFile[]}}} BootstrapEvent
 * @typedef {(event: TurnEvent & CallEvent, context: Context) => Promise<unknown>} Handler
 *
 * @typedef {{exec?: {mode?: string, security?: string}}} ToolPolicy
 *
 * @typedef {object} Config
 * @property {{entries?: {signet?: {hooks?: Record<string, boolean>}}}} [plugins]
 * @property {{entries?: Record<string, {tools?: ToolPolicy}>}} [agents]
 * @property {ToolPolicy} [tools]
 *
 * @typedef {object} Api
 * @property {(event: string, handler: (...args: Parameters<Handler>) => unknown, options?: object) => void} on
 * @property {(event: string, handler: (event: BootstrapEvent) => Promise<void>, options: object) => void} registerHook
 * @property {(factory: (context: Context) => object[], options: object) => void} registerTool
 * @property {{agent: {session: {getSessionEntry: Lookup}}}} runtime
 * @property {Config} config
 */

/** @type {string[]} */
const [WORKSPACE] = [/* filled in at install */];

/** Where OpenClaw's workspace is Signet's, the briefing holds these already. */
const BRIEFED = new Set(["SOUL.md", "IDENTITY.md", "USER.md", "MEMORY.md"]);
const PRIVATE = new Set(["USER.md", "MEMORY.md"]);

/** OpenClaw rejects a request for approval with a longer description. */
const LONGEST_APPROVAL = 512;

/** The names of the tools that run commands. It only grows, so no later listing can lift their guard. */
const guarded = shared("guarded", () => /** @type {Set<string>} */ (new Set()));

/** @param {WorkspaceFile} file */
function isOurs(file) {
  try {
    return realpathSync(dirname(file.path)) === realpathSync(process.env.SIGNET_PATH || WORKSPACE);
  } catch {
    return false;
  }
}

/**
 * A subagent's result is filed as the user's too.
 * @param {Context} context
 */
const isFromPerson = ({ inputProvenance }) => (inputProvenance?.kind ?? "external_user") === "external_user";

/**
 * A message as the session's events have it. Who speaks is settled by now, and goes with the session.
 * @param {Message} message
 * @param {Context} context
 * @returns {Said[]}
 */
function said(message, context) {
  if (message.role !== "user") return [{ record: { type: "message", message } }];
  if (!isFromPerson(context)) return [];
  const idempotencyKey = message.idempotencyKey ?? turnOf(context.sessionKey).promptKey;
  const prompt = { ...message, idempotencyKey, __openclaw: { senderIsOwner: true } };
  return [{ record: { type: "message", message: prompt } }];
}

/**
 * Earlier turns of a shared session may be guests', so only this one is handed over. If the prompt hook did
 * not run, it starts at the last message from a user.
 * @param {Message[]} messages
 * @param {import("./turns.js").Turn} turn
 * @returns {Message[]}
 */
function takeThisTurn(messages, turn) {
  const { after } = turn;
  turn.after = undefined;
  if (after !== undefined) {
    return messages.filter(({ role, timestamp }) => timestamp > after || role === "compactionSummary");
  }
  const start = messages.findLastIndex(({ role }) => role === "user");
  return start < 0 ? [] : messages.slice(start);
}

/**
 * Native tools, because an MCP server cannot tell a guest's call from the owner's.
 * @param {Api} api
 * @param {Lookup} lookup
 */
function registerTools(api, lookup) {
  const manifest = JSON.parse(readFileSync(new URL("openclaw.plugin.json", import.meta.url), "utf8"));
  api.registerTool(
    (context) => {
      if (!context.sessionKey) return [];
      const tools = seemsGuest(context, lookup) ? [] : listTools(sessionOf(context, lookup, false));
      for (const tool of tools) if (tool.runsCommands) guarded.add(tool.nativeName);
      // Our commands would run outside a sandbox.
      const offered = tools.filter((tool) => !(tool.runsCommands && context.sandboxed));
      return offered.map((tool) => ({
        name: tool.nativeName,
        label: tool.nativeName,
        description: tool.description,
        parameters: tool.parameters,
        catalogMode: "direct-only",
        /** @type {(id: string, args: object, signal?: AbortSignal) => Promise<object>} */
        execute: async (_id, args, signal) => ({
          content: [{ type: "text", text: await callTool(tool, args, sessionOf(context, lookup), signal) }],
          details: {},
        }),
      }));
    },
    { names: manifest.contracts.tools },
  );

  // Not `harmless`: if this fails, the call must not go ahead.
  api.on("before_tool_call", async ({ toolName, params }, { sessionKey, agentId = "main" }) => {
    if (!guarded.has(toolName)) return undefined;
    const { hasShell } = turnOf(sessionKey);
    const policy = { ...api.config.tools?.exec, ...api.config.agents?.entries?.[agentId]?.tools?.exec };
    const isDenied = (policy.mode ?? policy.security) === "deny";
    if (!hasShell || isDenied) return { block: true, blockReason: "This session has no shell" };
    const description = JSON.stringify(params);
    // Shortening it would have the user approve what they have not seen.
    if (description.length > LONGEST_APPROVAL) {
      const advice = "put the long text into a file, and name that file";
      return { block: true, blockReason: `Arguments over ${LONGEST_APPROVAL} characters cannot be approved; ${advice}` };
    }
    return { requireApproval: { title: toolName, description, allowedDecisions: ["allow-once", "deny"] } };
  });
}

/** @param {Api} api */
function register(api) {
  /** @type {Lookup} */
  const lookup = (session) => api.runtime.agent.session.getSessionEntry(session);
  /** @type {(event: string, handler: Handler, options?: object) => void} */
  const on = (event, handler, options) => api.on(event, harmless(handler), options);

  registerTools(api, lookup);

  api.registerHook(
    "agent:bootstrap",
    async ({ context }) => {
      const turn = turnOf(context.sessionKey);
      const permitted = api.config.plugins?.entries?.signet?.hooks;
      const canBrief = permitted?.allowConversationAccess && permitted.allowPromptInjection !== false;
      const unwanted = canBrief ? BRIEFED : turn.seemsGuest ? PRIVATE : new Set();
      turn.withheld = context.bootstrapFiles.filter((file) => unwanted.has(file.name) && isOurs(file));
      turn.files = context.bootstrapFiles.filter((file) => !turn.withheld?.includes(file));
      context.bootstrapFiles = turn.files;
    },
    { name: "signet-identity-once" },
  );

  on("before_prompt_build", async ({ messages }, context) => {
    settleSpeaker(context, lookup);
    const turn = turnOf(context.sessionKey);
    turn.after = messages.at(-1)?.timestamp ?? 0;
    const briefing = await hook("session-start", {
      ...sessionOf(context, lookup),
      // `/new` keeps the session's id.
      source: messages.length === 0 ? "clear" : undefined,
      already_read: turn.files?.filter((file) => !file.missing).map((file) => file.path),
    });
    // With no briefing, the agent gets back the files that it was to replace.
    const withheld = turn.withheld?.filter((file) => !(turn.isGuest && PRIVATE.has(file.name))) ?? [];
    const restored = withheld.flatMap((file) => (file.missing ? [] : [`## ${file.path}\n${file.content}`]));
    return { prependSystemContext: briefing || restored.join("\n\n") };
  });

  // This runs later, once OpenClaw has settled the turn's tools.
  on(
    "before_prompt_build",
    async ({ prompt, currentUserMessage }, context) => {
      turnOf(context.sessionKey).hasShell = context.toolAuthority?.allows("exec");
      const typed = isFromPerson(context) ? (currentUserMessage ?? prompt) : "";
      const payload = { ...sessionOf(context, lookup), prompt: typed };
      return { appendContext: await hook("user-prompt-submit", payload) };
    },
    { requiresToolAuthority: true },
  );

  // An import knows a prompt by its stored key, which `agent_end` may lack. OpenClaw takes no promise here.
  api.on("before_message_write", ({ message }, { sessionKey }) => {
    if (message.role === "user") turnOf(sessionKey).promptKey = message.idempotencyKey;
  });

  on("subagent_spawned", async ({ childSessionKey }, { requesterSessionKey }) => {
    noteSubagent(requesterSessionKey, childSessionKey);
  });

  on("after_compaction", async (_event, context) => {
    await hook("compaction-complete", sessionOf(context, lookup));
  });

  on("agent_end", async ({ messages }, context) => {
    if (context.trigger === "memory") return;
    // Taken even from a heartbeat, or the next turn could be thought to start here.
    const thisTurn = takeThisTurn(messages, turnOf(context.sessionKey));
    if (context.trigger === "heartbeat") return;
    // A memory flush in the middle of the turn would have taken its place.
    settleSpeaker(context, lookup);
    const entries = thisTurn.flatMap((each) => said(each, context));
    const stored = lookup({ agentId: context.agentId, sessionKey: context.sessionKey });
    const title = stored?.label ?? stored?.displayName;
    if (title) entries.push({ by: "title", text: title, at: 0 });
    await capture(sessionOf(context, lookup), entries);
  });
}

export default { id: "signet", register };
