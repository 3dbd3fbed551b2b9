// How a plugin calls the Signet executable. `signet install` writes this file, so edits are lost.

import { execFile, execFileSync, spawn } from "node:child_process";
import { createInterface } from "node:readline";

/**
 * @typedef {object} Session
 * @property {string} [session_id]
 * @property {string} [cwd]
 * @property {string} [model]
 * @property {"lead" | "worker" | "flush" | "guest"} [role]
 * @property {string} [ticket] Names a `signet run`, where the environment cannot.
 * @property {boolean} [incognito]
 * @property {{session: string, relation: "fork" | "subagent"}} [parent]
 *
 * @typedef {{record: object} | Remark} Said A record is one of the harness's own, which its connector reads.
 *
 * @typedef {object} Remark
 * @property {"user" | "assistant" | "compaction" | "title" | "rewind"} by
 * @property {string} text
 * @property {number} at
 * @property {number} [after] A rewind withdraws what was said between this time and `at`.
 *
 * @typedef {object} Details
 * @property {"clear"} [source]
 * @property {string[]} [already_read]
 * @property {string} [harness_version]
 * @property {string} [prompt]
 * @property {boolean} [wants_notice]
 * @property {string} [transcript_path]
 * @property {Said[]} [said]
 *
 * @typedef {object} Tool
 * @property {string} name
 * @property {string} nativeName
 * @property {string} description
 * @property {object} parameters
 * @property {boolean} runsCommands Must be guarded at least as well as the harness's shell.
 *
 * @typedef {{content: {type: "text", text: string}[], isError?: boolean}} ToolResult
 * @typedef {{call: (params: object, signal?: AbortSignal) => Promise<ToolResult>, isOpen: () => boolean}} Server
 */

/** @type {string[]} */
const [SIGNET, ...FLAGS] = [/* filled in at install */];

/** @type {import("node:child_process").ExecFileOptionsWithStringEncoding} */
const HOOK_LIMITS = { encoding: "utf8", timeout: 10_000, maxBuffer: 32 << 20, windowsHide: true };
/** A little over the longest that a tool lets a command run. */
const CALL_LIMIT_MS = 31 * 60_000;
/** An idle server is let go, so that a harness that runs for weeks comes to use an upgrade. */
const IDLE_LIMIT_MS = 15 * 60_000;
/** Messages of one session. Settings that stay broken must not fill the harness's memory. */
const MOST_WAITING = 2_000;

/**
 * State for the whole process, since a harness may load a plugin several times.
 * @template T
 * @param {string} name
 * @param {() => T} create
 * @returns {T}
 */
export function shared(name, create) {
  const slots = /** @type {Record<symbol, T>} */ (globalThis);
  return (slots[Symbol.for(`signet.${name}`)] ??= create());
}

/**
 * Wraps a handler so that its failure costs the harness nothing but our part.
 * @template {unknown[]} A
 * @template R
 * @param {(...args: A) => Promise<R>} handler
 * @returns {(...args: A) => Promise<R | undefined>}
 */
export function harmless(handler) {
  return (...args) => handler(...args).catch(() => undefined);
}

/**
 * What `signet hook` prints, or "" if it fails in any way.
 * @param {"session-start" | "user-prompt-submit" | "compaction-complete" | "session-end"} event
 * @param {Session & Details} payload
 * @returns {Promise<string>}
 */
export async function hook(event, payload) {
  return (await runHook(event, payload)) ?? "";
}

/**
 * What goes beside a prompt, for a harness that can `show` the user a line which the model does not see.
 * @param {Session & Details} payload
 * @param {(notice: string) => unknown} show
 * @returns {Promise<string>}
 */
export async function besidePrompt(payload, show) {
  /** @type {{text?: string, notice?: string}} */
  const { text = "", notice } = JSON.parse((await hook("user-prompt-submit", { ...payload, wants_notice: true })) || "{}");
  if (notice) void harmless(async () => show(notice))();
  return text;
}

/**
 * What `signet hook` prints, if it runs to its end.
 * @param {string} event
 * @param {Session & Details} payload
 * @returns {Promise<string | undefined>}
 */
function runHook(event, payload) {
  return new Promise((resolve) => {
    const child = execFile(SIGNET, ["hook", event, ...FLAGS], HOOK_LIMITS, (error, stdout) => {
      resolve(error ? undefined : stdout.trimEnd());
    });
    child.stdin?.on("error", () => {}).end(encode(payload));
  }).catch(() => undefined);
}

/**
 * Hands over what was said, after whatever Signet could not take the last time.
 * @param {Session} session
 * @param {Said[]} said
 */
export async function capture(session, said) {
  const waiting = shared("waiting", () => /** @type {Map<string, Said[]>} */ (new Map()));
  // A guest's words must not come back under the owner's name.
  const key = `${session.session_id} ${session.role === "guest" ? "guest" : "owner"}`;
  const earlier = waiting.get(key) ?? [];
  const all = [...earlier, ...said];
  waiting.delete(key);
  const answer = await runHook("session-end", { ...session, said: all });
  if (answer === "later") waiting.set(key, all.slice(-MOST_WAITING));
  // Signet never saw the new turns, and could not tell later whether they were off the record.
  if (answer === undefined && earlier.length > 0) waiting.set(key, earlier);
}

/**
 * The tools that a session may use.
 * @param {Session} session
 * @returns {Tool[]}
 */
export function listTools(session) {
  try {
    /** @type {import("node:child_process").ExecFileSyncOptionsWithStringEncoding} */
    const options = { ...HOOK_LIMITS, encoding: "utf8", input: encode(session), stdio: "pipe" };
    return JSON.parse(execFileSync(SIGNET, ["hook", "tools", ...FLAGS], options));
  } catch {
    return [];
  }
}

/**
 * Calls a tool and gives its text. Throws what the model should be told of a failure.
 * @param {Tool} tool
 * @param {object} args
 * @param {Session} session
 * @param {AbortSignal} [signal]
 * @returns {Promise<string>}
 */
export async function callTool(tool, args, session, signal) {
  const slot = shared(`server ${SIGNET} ${FLAGS}`, () => /** @type {{server?: Server}} */ ({}));
  if (!slot.server?.isOpen()) slot.server = startServer();
  const params = { name: tool.name, arguments: args, _meta: { "signet/session": session } };
  const result = await slot.server.call(params, signal);
  const text = textOf(result.content);
  if (result.isError) throw new Error(text);
  return text;
}

/**
 * What the user's rules for the shell should judge. A dispatch is judged as the command that does the same.
 * @param {Tool} tool
 * @param {{command?: string, agent?: string}} args
 * @returns {string}
 */
export function commandOf(tool, args) {
  return tool.name === "agent_dispatch" ? `signet dispatch --agent ${args.agent}` : String(args.command);
}

/**
 * The text of a message, without its tool calls, thinking or images.
 * @param {string | {type: string, text?: string}[] | undefined} content
 * @returns {string}
 */
export function textOf(content = "") {
  if (typeof content === "string") return content;
  return content.flatMap((block) => (block?.type === "text" ? [block.text] : [])).join("\n");
}

/**
 * JSON that Rust can read: half of an emoji, left by cutting a string, would spoil all of it.
 * @param {object} value
 * @returns {string}
 */
function encode(value) {
  return JSON.stringify(value, (_, field) => (typeof field === "string" ? field.toWellFormed() : field));
}

/**
 * One `signet mcp` for all calls. It holds up no exit, and
 * ends when the harness does, because its standard input closes.
 * @returns {Server}
 */
function startServer() {
  const child = spawn(SIGNET, ["mcp", ...FLAGS], { stdio: ["pipe", "pipe", "ignore"], windowsHide: true });
  /** @type {Map<number, (reply: {result?: ToolResult, error?: {message: string}}) => void>} */
  const waiting = new Map();
  let lastId = 0;
  let open = true;

  const close = () => {
    open = false;
    child.stdin.end();
    for (const settle of waiting.values()) settle({ error: { message: "Signet stopped; run `signet doctor`" } });
  };
  const idle = setTimeout(() => (waiting.size > 0 ? idle.refresh() : close()), IDLE_LIMIT_MS);
  child.on("error", close).on("close", close).stdin.on("error", close);
  createInterface({ input: child.stdout }).on(
    "line",
    harmless(async (line) => {
      const reply = JSON.parse(line);
      if (!reply.method) waiting.get(reply.id)?.(reply);
    }),
  );
  for (const handle of [idle, child, child.stdin, child.stdout]) {
    /** @type {{unref?: () => void}} */ (handle).unref?.();
  }

  /** @param {object} message */
  const send = (message) => child.stdin.write(`${encode({ jsonrpc: "2.0", ...message })}\n`);

  /** @type {(method: string, params: object, signal?: AbortSignal) => Promise<ToolResult>} */
  const request = (method, params, signal) =>
    new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const id = ++lastId;
      const cancel = () => {
        send({ method: "notifications/cancelled", params: { requestId: id } });
        waiting.get(id)?.({ error: { message: "The call was cancelled" } });
      };
      // This timer is also what keeps the harness alive until the reply comes.
      const limit = setTimeout(cancel, CALL_LIMIT_MS);
      signal?.addEventListener("abort", cancel);
      waiting.set(id, ({ result, error }) => {
        waiting.delete(id);
        clearTimeout(limit);
        signal?.removeEventListener("abort", cancel);
        idle.refresh();
        if (result) resolve(result);
        else reject(new Error(error?.message));
      });
      send({ id, method, params });
    });

  const clientInfo = { name: "signet-shim", version: "1" };
  const ready = request("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo }).then(() =>
    send({ method: "notifications/initialized" }),
  );
  return {
    call: (params, signal) => ready.then(() => request("tools/call", params, signal)),
    isOpen: () => open,
  };
}
