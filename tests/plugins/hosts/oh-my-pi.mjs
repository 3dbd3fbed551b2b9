// A stand-in for one session of oh-my-pi, which runs a plugin's factory again for each subagent.

import { forgetSharedState, nextTime, replyTo, textBlocks } from "../conversation.mjs";

const OWN_PROMPT = "You are oh-my-pi.";

export async function start(user, options = {}) {
  forgetSharedState();
  const session = new Session(user, options);
  (await user.load(".omp/plugins/node_modules/signet", "index.js")).default(session.api);
  return session;
}

class Session {
  activeTools = ["read", "bash"];
  settings = {};
  approves = false;
  questions = [];
  systemPrompt = [OWN_PROMPT];

  #user;
  #file;
  #header;
  #context;
  #entries = [];
  #handlers = {};
  #tools = {};

  api = {
    on: (event, handler) => (this.#handlers[event] = handler),
    registerTool: (tool) => (this.#tools[tool.name] = tool),
    getActiveTools: () => this.activeTools,
    pi: { settings: { get: (key) => this.settings[key] } },
  };

  /** As from 18.3 on. */
  hideSettings() {
    this.api.pi.settings = {};
  }

  constructor(user, { id = "main", parentSession, isSubagent = false, isKept = true }) {
    this.#user = user;
    this.#file = `.omp/agent/sessions/app/2027-01-02T09-00-00_${id}.jsonl`;
    this.#header = { type: "session", version: 3, id, parentSession };
    this.file = isKept ? user.path(this.#file) : undefined;
    this.lastEvent = isSubagent ? "session_shutdown" : "session_stop";
    this.#context = {
      cwd: user.project,
      model: { id: "m1" },
      getSystemPrompt: () => this.systemPrompt,
      sessionManager: {
        getSessionId: () => id,
        getSessionFile: () => this.file,
        getHeader: () => this.#header,
        getEntries: () => this.#entries,
      },
    };
    if (isSubagent) this.#append({ type: "session_init" });
  }

  async turn(prompt) {
    const turn = await this.begin(prompt);
    await turn.end();
    return turn;
  }

  /** Runs a turn up to the model's request. */
  async begin(prompt) {
    const result = await this.emit("before_agent_start", { prompt, systemPrompt: [OWN_PROMPT] });
    this.systemPrompt = result?.systemPrompt ?? [OWN_PROMPT];
    this.#append({ type: "message", message: { role: "user", content: textBlocks(prompt) } });
    if (result?.message) this.#append({ type: "custom_message", ...result.message });
    return {
      system: await this.added(),
      beside: result?.message?.content ?? "",
      tools: Object.keys(this.#tools),
      call: (name, args) => this.#call(this.#tools[name], args),
      end: async () => {
        this.#append({ type: "message", message: { role: "assistant", content: textBlocks(replyTo(prompt)) } });
        await this.emit(this.lastEvent);
      },
    };
  }

  /** What the plugin has added to the next request, in its system prompt or before its messages. */
  async added() {
    const { messages = [] } = (await this.emit("context", { messages: [] })) ?? {};
    return [...this.systemPrompt.slice(1), ...messages.map(({ content }) => content[0].text)].join("\n");
  }

  async compact(summary) {
    this.#append({ type: "compaction", method: "soft", summary });
    await this.emit("session_compact");
  }

  emit(event, details = {}) {
    return this.#handlers[event]?.(details, this.#context);
  }

  #append(entry) {
    const timestamp = new Date(nextTime()).toISOString();
    this.#entries.push({ id: String(this.#entries.length), timestamp, ...entry });
    const rows = [this.#header, ...this.#entries].map((row) => `${JSON.stringify(row)}\n`);
    if (this.file) this.#user.write(this.#file, rows.join(""));
  }

  /** A tool's own policy comes first, then the user's for its key. With neither, it runs. */
  async #call(tool, args) {
    const approval = typeof tool.approval === "function" ? tool.approval(args) : {};
    const policy = approval.policy ?? this.settings["tools.approval"]?.[approval.policyKey ?? tool.name];
    if (policy === "deny") throw new Error(approval.reason ?? "A rule denies it");
    if (policy === "prompt") {
      this.questions.push(tool.name);
      if (!this.approves) throw new Error("The user refused");
    }
    return (await tool.execute("call-1", args, undefined, undefined, this.#context)).content[0].text;
  }
}
