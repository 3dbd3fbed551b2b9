// A stand-in for Claude Code, which runs the plugin's module and then its command hooks.

import { execFileSync, spawnSync } from "node:child_process";
import { setImmediate } from "node:timers/promises";

import { nextTime, replyTo, textBlocks } from "../conversation.mjs";

const HOOKS = ".claude/skills/signet-briefing/hooks";
const TRANSCRIPT = ".claude/projects/app/main.jsonl";

export const OWN_BLOCK = { name: "claudeMd", text: "Tabs, never spaces." };

export async function start(user, { runsModules = true } = {}) {
  const claude = new ClaudeCode(user);
  const { modules } = JSON.parse(user.read(`${HOOKS}/hooks.json`));
  for (const file of runsModules ? modules : []) {
    (await user.load(HOOKS, file)).register((event, handler) => (claude.handlers[event] = handler));
  }
  await claude.open("startup");
  return claude;
}

class ClaudeCode {
  handlers = {};
  /** The context of the first message. */
  blocks = [];
  /** How many processes the module has started. */
  runs = 0;

  #user;
  #environment = { ...process.env };
  #fromCommand = "";
  #transcript = "";

  constructor(user) {
    this.#user = user;
  }

  /** The start of a context, which is kept until a compaction. */
  async open(source) {
    await this.#emit("classic.SessionStart", async () => {
      this.#fromCommand = this.#command("SessionStart", { source }).additionalContext ?? "";
    });
    // It asks twice at once.
    const ask = () => this.#emit("prompt.context", async () => ({ blocks: [OWN_BLOCK] }));
    [, { blocks: this.blocks }] = await Promise.all([ask(), ask()]);
  }

  async turn(prompt) {
    const beside = this.#command("UserPromptSubmit", { prompt }).additionalContext ?? "";
    this.#append("user", prompt);
    this.#append("assistant", replyTo(prompt));
    this.#command("Stop");
    const added = this.blocks.filter((block) => block !== OWN_BLOCK).map((block) => block.text);
    return { system: [...added, this.#fromCommand].join("\n"), beside };
  }

  async compact(summary) {
    this.#command("PreCompact");
    this.#append("user", summary, { isCompactSummary: true });
    await this.open("compact");
  }

  /** Whether the plugin spares one of its tools the user's own permission rules. */
  runsUnasked(tool) {
    const answer = this.#command("PreToolUse", { tool_name: `mcp__plugin_signet_signet__${tool}` });
    return answer.permissionDecision === "allow";
  }

  #emit(name, next) {
    const env = this.#environment;
    const api = {
      env: { set: async (variable, value) => (env[variable] = value) },
      session: { id: async () => "main", cwd: async () => this.#user.project, model: async () => "m1" },
      process: {
        run: async ([program, ...args], { stdin }) => {
          this.runs += 1;
          await setImmediate();
          return { stdout: execFileSync(program, args, { input: stdin, env, encoding: "utf8" }) };
        },
      },
    };
    const event = { session_id: "main" };
    return this.handlers[name] ? this.handlers[name](api, event, next) : next(event);
  }

  /** A command hook that cannot be started is passed over. */
  #command(event, details = {}) {
    const [{ command, args }] = JSON.parse(this.#user.read(`${HOOKS}/hooks.json`)).hooks[event][0].hooks;
    const session = { session_id: "main", cwd: this.#user.project, transcript_path: this.#user.path(TRANSCRIPT) };
    const input = JSON.stringify({ hook_event_name: event, ...session, ...details });
    const { stdout } = spawnSync(command, args, { input, env: this.#environment, encoding: "utf8" });
    return stdout ? JSON.parse(stdout).hookSpecificOutput : {};
  }

  #append(role, text, flags = {}) {
    const time = nextTime();
    const row = { type: role, uuid: String(time), timestamp: new Date(time), ...flags };
    this.#transcript += `${JSON.stringify({ ...row, message: { role, content: textBlocks(text) } })}\n`;
    this.#user.write(TRANSCRIPT, this.#transcript);
  }
}
