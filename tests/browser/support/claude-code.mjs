// The real Claude Code, with a model on loopback that answers from a script.

import { execFile } from "node:child_process";
import { once } from "node:events";
import http from "node:http";
import { json } from "node:stream/consumers";
import { promisify } from "node:util";

import { setting } from "./user.mjs";

/** @typedef {string | {tool: string, input: object}} Step What the model says, or the tool that it calls. */

/**
 * One turn in the user's project.
 * @param {import("./user.mjs").User} user
 * @param {string} prompt
 * @param {Step[]} script
 */
async function runClaudeCode(user, prompt, script) {
  const model = http.createServer(async (request, response) => {
    if (!request.url?.split("?")[0].endsWith("/messages")) return response.writeHead(404).end();
    const { tools } = /** @type {{tools?: unknown[]}} */ (await json(request));
    // A request without tools is for a title or the like.
    const step = (tools?.length ? script.shift() : undefined) ?? "Done.";
    return response.writeHead(200, { "content-type": "text/event-stream" }).end(streamOf(step));
  });
  await once(model.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (model.address());
  const env = {
    ...user.env,
    ANTHROPIC_BASE_URL: `http://127.0.0.1:${port}`,
    ANTHROPIC_API_KEY: "dummy",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    CLAUDE_CODE_ENABLE_TODO_TOOLS: "1",
  };
  const leaveToWork = ["--permission-mode", "acceptEdits", "--allowedTools", "Bash", "mcp__plugin_signet_signet__memory_store"];
  const running = promisify(execFile)(setting("CLAUDE_CODE"), ["--print", prompt, ...leaveToWork], { cwd: user.project, env });
  running.child.stdin?.end();
  await running.finally(() => model.close());
}

/** A reply as the Messages API streams it. @param {Step} step */
function streamOf(step) {
  const id = crypto.randomUUID();
  const [block, delta] =
    typeof step === "string"
      ? [{ type: "text", text: "" }, { type: "text_delta", text: step }]
      : [{ type: "tool_use", id, name: step.tool, input: {} }, { type: "input_json_delta", partial_json: JSON.stringify(step.input) }];
  const usage = { input_tokens: 10, output_tokens: 1 };
  const events = [
    { type: "message_start", message: { id, type: "message", role: "assistant", model: "mock", content: [], usage } },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: typeof step === "string" ? "end_turn" : "tool_use" }, usage },
    { type: "message_stop" },
  ];
  return events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
}

/** A session that plans, edits, delegates, runs a command and remembers something. @param {import("./user.mjs").User} user */
export const fixTheRetries = (user) =>
  runClaudeCode(user, "Failed invoices retry every second. Make the delay double each time.", [
    { tool: "TaskCreate", input: { subject: "Double the delay", description: "In the retry loop." } },
    { tool: "TaskCreate", input: { subject: "Cap it at one hour", description: "So that it ends." } },
    { tool: "Write", input: { file_path: `${user.project}/src/retry.rs`, content: "// 2^attempt seconds\n" } },
    { tool: "Agent", input: { description: "Search", prompt: "Find the other callers.", run_in_background: false } },
    "There are <b>none</b>.",
    { tool: "TaskUpdate", input: { taskId: "1", status: "completed" } },
    { tool: "Bash", input: { command: "grep -c backoff src/retry.rs; exit 3" } },
    { tool: "mcp__plugin_signet_signet__memory_store", input: { content: "Invoice retries back off exponentially.", type: "decision" } },
    "The delay now doubles after each failure. The cap is still to do.",
  ]);
