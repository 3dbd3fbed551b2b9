// A stand-in for one session of pi.

import { forgetSharedState, nextTime, replyTo, textBlocks } from "../conversation.mjs";

const SYSTEM = { role: "system", content: "", sections: { preamble: "You are pi." } };

export async function start(user, options = {}) {
  forgetSharedState();
  const session = new Session(user, options);
  (await user.load(".pi/agent/signet-briefing", "index.js")).default(session.api);
  return session;
}

class Session {
  activeTools = ["read", "bash"];
  flags = {};
  hasUI = true;
  approves = false;
  questions = [];
  /** What a later extension returns as the whole system prompt. */
  forcedPrompt;

  #user;
  #file = ".pi/agent/sessions/app/session.jsonl";
  #isKept;
  #rows = [{ type: "session", version: 3, id: "main" }];
  #options;
  #handlers = {};
  #tools = {};

  api = {
    on: (event, handler) => (this.#handlers[event] = handler),
    registerTool: (tool) => (this.#tools[tool.name] = tool),
    registerFlag: (name) => (this.flags[name] = false),
    getFlag: (name) => this.flags[name],
    getActiveTools: () => this.activeTools,
  };

  constructor(user, { isKept = true }) {
    this.#user = user;
    this.#isKept = isKept;
  }

  async turn(prompt) {
    const turn = await this.begin(prompt);
    await turn.end();
    return turn;
  }

  /** Runs a turn up to the model's request. One that an extension starts has no prompt. */
  async begin(prompt) {
    this.#options = { contextFiles: [] };
    const result = await this.#emit("before_agent_start", { prompt, systemPromptOptions: this.#options });
    this.#options.forceSystemPrompt = this.forcedPrompt;
    if (prompt) this.#append({ type: "message", message: { role: "user", content: textBlocks(prompt) } });
    if (result?.message) this.#append({ type: "custom_message", ...result.message });
    return {
      system: await this.added(),
      beside: result?.message?.content ?? "",
      tools: Object.keys(this.#tools),
      call: async (name, args) => {
        const { content } = await this.#tools[name].execute("call-1", args, undefined, undefined, this.#context());
        return content[0].text;
      },
      end: async () => {
        this.#append({ type: "message", message: { role: "assistant", content: textBlocks(replyTo(prompt)) } });
        await this.#emit("agent_settled");
      },
    };
  }

  /** What the plugin has added to the next request. A forced prompt takes the place of every section. */
  async added() {
    const { messages = [SYSTEM] } = (await this.#emit("context_with_system", { messages: [SYSTEM] })) ?? {};
    const [head, ...rest] = messages;
    const sections = this.#options.forceSystemPrompt ? [] : Object.values(head.sections).slice(1);
    return [...sections, ...rest.map(({ content }) => content[0].text)].join("\n");
  }

  async compact(summary) {
    this.#append({ type: "compaction", summary });
    await this.#emit("session_compact");
  }

  #emit(event, details = {}) {
    return this.#handlers[event]?.(details, this.#context());
  }

  #context() {
    const confirm = async (title, message) => {
      this.questions.push({ title, message });
      return this.approves;
    };
    return {
      cwd: this.#user.project,
      model: { id: "m1" },
      hasUI: this.hasUI,
      ui: { confirm, notify() {} },
      sessionManager: {
        getSessionId: () => "main",
        getSessionFile: () => (this.#isKept ? this.#user.path(this.#file) : undefined),
        getHeader: () => this.#rows[0],
      },
    };
  }

  #append(row) {
    const [id, parentId] = [this.#rows.length, this.#rows.length - 1].map(String);
    this.#rows.push({ id, parentId, timestamp: new Date(nextTime()).toISOString(), ...row });
    if (this.#isKept) this.#user.write(this.#file, this.#rows.map((each) => `${JSON.stringify(each)}\n`).join(""));
  }
}
