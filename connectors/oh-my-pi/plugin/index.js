// Signet's plugin for oh-my-pi. `signet install` writes this file, so edits are lost.

import { basename } from "node:path";

import { besidePrompt, callTool, harmless, hook, listTools } from "./signet-shim.mjs";

/**
 * @typedef {import("./signet-shim.mjs").Session} Session
 * @typedef {import("./signet-shim.mjs").Tool} Tool
 * @typedef {{prompt: string, systemPrompt: string[], messages: object[]}} Event
 *
 * @typedef {object} SessionManager
 * @property {() => string} getSessionId
 * @property {() => string | undefined} getSessionFile
 * @property {() => {parentSession?: string} | null} getHeader
 * @property {() => {type: string}[]} getEntries
 *
 * @typedef {object} Context
 * @property {string} cwd
 * @property {{id: string}} [model]
 * @property {SessionManager} sessionManager
 * @property {() => string[]} getSystemPrompt
 * @property {{notify: (message: string, level: "info") => void}} ui
 *
 * @typedef {object} Pi
 * @property {(event: string, handler: (event: Event, context: Context) => Promise<unknown>) => void} on
 * @property {(tool: object) => void} registerTool
 * @property {() => string[]} getActiveTools
 * @property {{settings: {get: (key: string) => {approval: string}[] | undefined}}} pi
 */

/**
 * @param {Context} context
 * @returns {Session}
 */
function sessionOf({ cwd, model, sessionManager }) {
  const isSubagent = sessionManager.getEntries().some((entry) => entry.type === "session_init");
  // This is the parent's id, or the path of its file, `<time>_<id>.jsonl`.
  const origin = sessionManager.getHeader()?.parentSession;
  const parent = origin && basename(origin, ".jsonl").replace(/^.*_/, "");
  return {
    session_id: sessionManager.getSessionId(),
    cwd,
    model: model?.id,
    role: isSubagent ? "worker" : "lead",
    parent: parent ? { session: parent, relation: isSubagent ? "subagent" : "fork" } : undefined,
  };
}

/**
 * Holds a tool that runs commands to the user's policy for the shell. Rules for single commands are
 * the shell tool's to judge, so where any restricts it, the user is asked.
 * @param {Pi} pi
 */
function likeTheShell(pi) {
  if (!pi.getActiveTools().includes("bash")) {
    return { tier: "exec", policy: "deny", reason: "This session has no shell" };
  }
  return { tier: "exec", policyKey: "bash", ...(mayRestrictShell(pi) && { override: true, policy: "prompt" }) };
}

/**
 * From 18.3 on a plugin cannot read the rules in this way, and must take it that there are some.
 * @param {Pi} pi
 */
function mayRestrictShell(pi) {
  try {
    return (pi.pi.settings.get("bash.patterns") ?? []).some((rule) => rule.approval !== "allow");
  } catch {
    return true;
  }
}

/** @param {Pi} pi */
export default function signet(pi) {
  // Tools from an MCP server would be left out of the tool list, and could miss the first turn.
  for (const tool of listTools({ cwd: process.cwd() })) {
    pi.registerTool({
      name: tool.nativeName,
      label: tool.nativeName,
      description: tool.description,
      parameters: tool.parameters,
      loadMode: "essential",
      approval: tool.runsCommands ? () => likeTheShell(pi) : "read",
      /** @type {(id: string, args: object, signal: AbortSignal, _: unknown, context: Context) => Promise<object>} */
      execute: async (_id, args, signal, _onUpdate, context) => ({
        content: [{ type: "text", text: await callTool(tool, args, sessionOf(context), signal) }],
      }),
    });
  }

  let briefing = "";
  /** @type {Pi["on"]} */
  const on = (event, handler) => pi.on(event, harmless(handler));

  on("before_agent_start", async ({ prompt, systemPrompt }, context) => {
    const session = sessionOf(context);
    briefing = await hook("session-start", session);
    const transcript_path = context.sessionManager.getSessionFile();
    const content = await besidePrompt({ ...session, prompt, transcript_path }, (notice) =>
      context.ui.notify(notice, "info"),
    );
    return {
      systemPrompt: briefing ? [...systemPrompt, briefing] : undefined,
      message: content ? { customType: "signet", content, display: false } : undefined,
    };
  });

  // A turn that a background job starts skips the event above, and may have lost its result.
  on("context", async ({ messages }, context) => {
    if (!briefing || context.getSystemPrompt().some((block) => block.includes(briefing))) return undefined;
    return { messages: [{ role: "user", content: [{ type: "text", text: briefing }], timestamp: 0 }, ...messages] };
  });

  on("session_compact", async (_event, context) => {
    await hook("compaction-complete", sessionOf(context));
  });

  // The first is awaited, but never fires for a subagent or an interrupted turn. The second does.
  for (const event of ["session_stop", "session_shutdown"]) {
    on(event, async (_event, context) => {
      // There is no file when the user asked for no session to be kept.
      const transcript_path = context.sessionManager.getSessionFile();
      if (transcript_path) await hook("session-end", { ...sessionOf(context), transcript_path });
    });
  }
}
