// Signet's plugin for pi. `signet install` writes this file, so edits are lost.

import { besidePrompt, callTool, harmless, hook, listTools } from "./signet-shim.mjs";

/**
 * @typedef {import("./signet-shim.mjs").Session} Session
 * @typedef {import("./signet-shim.mjs").Tool} Tool
 * @typedef {{role: string, sections?: Record<string, string | null>}} Message
 * @typedef {{forceSystemPrompt?: string, contextFiles: {path: string}[]}} PromptOptions
 * @typedef {{prompt?: string, systemPromptOptions: PromptOptions, messages: Message[]}} Event
 *
 * @typedef {object} SessionManager
 * @property {() => string} getSessionId
 * @property {() => string | undefined} getSessionFile
 * @property {() => {timestamp: string} | null} getHeader
 *
 * @typedef {object} Context
 * @property {string} cwd
 * @property {{id: string}} [model]
 * @property {SessionManager} sessionManager
 * @property {boolean} hasUI
 * @property {object} ui
 * @property {(message: string, level: "info") => void} ui.notify
 * @property {(title: string, message: string, options: {signal?: AbortSignal}) => Promise<boolean>} ui.confirm
 *
 * @typedef {object} Pi
 * @property {(event: string, handler: (event: Event, context: Context) => Promise<unknown>) => void} on
 * @property {(tool: object) => void} registerTool
 * @property {(name: string, options: object) => void} registerFlag
 * @property {(name: string) => unknown} getFlag
 * @property {() => string[]} getActiveTools
 */

const ALLOW_FLAG = "signet-allow-commands";
const SHELLS = new Set(["bash", "powershell"]);

/**
 * @param {Context} context
 * @returns {Session & {started_at?: string}}
 */
function sessionOf({ cwd, model, sessionManager }) {
  return {
    session_id: sessionManager.getSessionId(),
    started_at: sessionManager.getHeader()?.timestamp,
    cwd,
    model: model?.id,
  };
}

/**
 * Throws unless a tool that runs commands may go ahead. pi leaves the guarding of its shell to other extensions,
 * whose rules cannot be seen from here, so the user is asked.
 * @param {Pi} pi
 * @param {Tool} tool
 * @param {object} args
 * @param {Context} context
 * @param {AbortSignal} [signal]
 */
async function requireApproval(pi, tool, args, context, signal) {
  if (!pi.getActiveTools().some((name) => SHELLS.has(name))) throw new Error("This session has no shell");
  if (pi.getFlag(ALLOW_FLAG) === true) return;
  if (!context.hasUI) throw new Error(`No one is here to approve this, and pi was started without --${ALLOW_FLAG}`);
  const isApproved = await context.ui.confirm(`Allow ${tool.nativeName}?`, JSON.stringify(args), { signal });
  if (!isApproved) throw new Error("The user refused");
}

/**
 * One request's messages with the briefing. pi writes none of this to the session's file.
 * @param {Message[]} messages
 * @param {string} briefing
 * @param {PromptOptions | undefined} options
 * @returns {object[]}
 */
function briefed(messages, briefing, options) {
  const [head, ...rest] = messages;
  if (head?.role === "system" && options?.forceSystemPrompt === undefined) {
    return [{ ...head, sections: { ...head.sections, signet: briefing } }, ...rest];
  }
  // Another extension has replaced the whole system prompt, so pi will drop every section.
  const message = { role: "user", content: [{ type: "text", text: briefing }], timestamp: 0 };
  return head?.role === "system" ? [head, message, ...rest] : [message, ...messages];
}

/**
 * pi does not start at all if this throws.
 * @param {Pi} pi
 */
export default function signet(pi) {
  pi.registerFlag(ALLOW_FLAG, { type: "boolean", description: "Let Signet's tools run commands unasked" });
  for (const tool of listTools({ cwd: process.cwd() })) {
    pi.registerTool({
      name: tool.nativeName,
      label: tool.nativeName,
      description: tool.description,
      parameters: tool.parameters,
      // Two questions at once would displace each other.
      executionMode: tool.runsCommands ? "sequential" : undefined,
      /** @type {(id: string, args: object, signal: AbortSignal, _: unknown, context: Context) => Promise<object>} */
      execute: async (_id, args, signal, _onUpdate, context) => {
        if (tool.runsCommands) await requireApproval(pi, tool, args, context, signal);
        return { content: [{ type: "text", text: await callTool(tool, args, sessionOf(context), signal) }] };
      },
    });
  }

  /** @type {PromptOptions | undefined} The running turn's, which later extensions change in place. */
  let options;
  /** @type {string | undefined} */
  let briefing;
  /** @param {Context} context */
  const askForBriefing = (context) =>
    hook("session-start", { ...sessionOf(context), already_read: options?.contextFiles.map((file) => file.path) });
  /** @type {Pi["on"]} */
  const on = (event, handler) => pi.on(event, harmless(handler));

  on("before_agent_start", async ({ prompt, systemPromptOptions }, context) => {
    options = systemPromptOptions;
    briefing = await askForBriefing(context);
    // A turn that an extension starts has no prompt.
    if (prompt === undefined) return undefined;
    const transcript_path = context.sessionManager.getSessionFile();
    const content = await besidePrompt({ ...sessionOf(context), prompt, transcript_path }, (notice) =>
      context.ui.notify(notice, "info"),
    );
    return content ? { message: { customType: "signet", content, display: false } } : undefined;
  });

  on("context_with_system", async ({ messages }, context) => {
    briefing ??= await askForBriefing(context);
    return briefing ? { messages: briefed(messages, briefing, options) } : undefined;
  });

  // This also happens in the middle of a turn.
  on("session_compact", async (_event, context) => {
    await hook("compaction-complete", sessionOf(context));
    briefing = undefined;
  });

  // The second brings what came after the last turn, such as a new name.
  for (const event of ["agent_settled", "session_shutdown"]) {
    on(event, async (_event, context) => {
      // There is no file when the user asked for no session to be kept.
      const transcript_path = context.sessionManager.getSessionFile();
      if (transcript_path) await hook("session-end", { ...sessionOf(context), transcript_path });
    });
  }
}
