// A stand-in for OpenCode. Like the real one, it catches nothing that a plugin throws.

import { forgetSharedState, nextTime, replyTo } from "../conversation.mjs";

export async function start(user, config = {}) {
  forgetSharedState();
  const opencode = new OpenCode();
  const plugin = (await user.load(".config/opencode/plugins", "signet.js")).default;
  opencode.hooks = await plugin.server({ client: { session: opencode.sessions }, directory: user.project });
  await opencode.hooks.config(config);
  opencode.permissions = config.permission ?? {};
  return opencode;
}

class OpenCode {
  /** The parent of each subagent's session. */
  parents = {};
  title = "New session - 2027-01-02T09:00:00.000Z";
  /** Set, this answers every look-up of a session. */
  failedLookup;
  approves = false;
  questions = [];

  #messages = {};

  sessions = {
    get: async ({ path }) =>
      this.failedLookup?.() ?? { data: { id: path.id, parentID: this.parents[path.id], title: this.title } },
    messages: async ({ path, query }) => ({ data: this.#messages[path.id].slice(-query.limit) }),
  };

  async turn(prompt, sessionID = "main") {
    const turn = await this.begin(prompt, sessionID);
    await turn.end();
    return turn;
  }

  /** Runs a turn up to the model's request. */
  async begin(prompt, sessionID = "main") {
    const { info, parts } = this.add(sessionID, "user", prompt);
    await this.hooks["chat.message"]({ sessionID }, { message: info, parts });
    return {
      system: await this.addedTo("You are OpenCode.\n<env>\n</env>", sessionID),
      beside: parts.slice(1).map((part) => part.text).join("\n"),
      tools: Object.keys(this.hooks.tool),
      call: (name, args) => this.hooks.tool[name].execute(args, { sessionID, ask: (it) => this.#ask(it) }),
      retry: () => this.#emit("session.status", { sessionID, status: { type: "retry" } }),
      end: () => {
        this.add(sessionID, "assistant", replyTo(prompt));
        return this.#emit("session.idle", { sessionID });
      },
    };
  }

  /** What the plugin adds to a request that has this system prompt. */
  async addedTo(prompt, sessionID) {
    const system = [prompt];
    await this.hooks["experimental.chat.system.transform"]({ sessionID, model: { id: "m1" } }, { system });
    return system.slice(1).join("\n");
  }

  add(sessionID, role, text) {
    const created = nextTime();
    const time = role === "user" ? { created } : { created, completed: created };
    const info = { id: `msg_${created}`, role, time, summary: role === "user" ? { diffs: [] } : undefined };
    const message = { info, parts: [{ id: `prt_${created}`, type: "text", text }] };
    (this.#messages[sessionID] ??= []).push(message);
    return message;
  }

  /** Deletes the last turn, as the first prompt after `/undo` does. */
  async undo() {
    for (const { info } of this.#messages.main.splice(-2)) {
      await this.hooks.event({ event: { type: "message.removed", properties: { sessionID: "main", messageID: info.id } } });
    }
  }

  async compact(summary) {
    await this.hooks["experimental.session.compacting"]({ sessionID: "main" }, { context: [] });
    this.add("main", "assistant", summary).info.summary = true;
  }

  /** Events are not awaited, so only `dispose` can wait for a capture. */
  async #emit(type, properties) {
    void this.hooks.event({ event: { type, properties } });
    await this.hooks.dispose();
  }

  /** A permission is one action, or an action for each command. What no rule names is allowed. */
  async #ask({ permission, patterns: [pattern] }) {
    const rule = this.permissions[permission];
    const action = typeof rule === "object" ? rule[pattern] : rule;
    if (action === "deny") throw new Error(`A rule denies ${permission}`);
    if (action !== "ask") return;
    this.questions.push(pattern);
    if (!this.approves) throw new Error("The user refused");
  }
}
