// A stand-in for OpenClaw's gateway, which tells each part of a plugin only what the real one does.

import { forgetSharedState, nextTime, replyTo, textBlocks } from "../conversation.mjs";

const PLUGIN = ".openclaw/extensions/signet";
const OWN_FILES = ["AGENTS.md", "SOUL.md", "USER.md", "MEMORY.md"];

export const OWNER = { channel: "telegram", sender: "111", isOwner: true, chatType: "direct" };
export const STRANGER = { channel: "telegram", sender: "222", isOwner: false, chatType: "direct" };
const COMMAND_LINE = { isOwner: true };

const keyOf = (session) => `agent:main:${session}`;

/** The turn in which a subagent's result reaches its parent. */
export function reportFrom(child) {
  return { isOwner: false, provenance: { kind: "inter_session", sourceSessionKey: keyOf(child) } };
}

export async function start(user) {
  const gateway = new Gateway(user);
  await gateway.restart();
  return gateway;
}

class Gateway {
  /** A folder of the home. OpenClaw injects the files in it only where it is Signet's workspace. */
  workspace = "code/app";
  hasShell = true;
  isSandboxed = false;
  lookupThrows = false;
  /** Events that the plugin is not told of. */
  skipped = [];
  approves = false;
  questions = [];

  #user;
  #sessions = new Map();
  #plugin;
  #bootstrap;

  constructor(user) {
    this.#user = user;
    this.config = JSON.parse(user.read(".openclaw/openclaw.json"));
  }

  /** Sessions are on disk, and outlive this. The bootstrap hook runs in a copy of the module of its own. */
  async restart() {
    forgetSharedState();
    this.#plugin = await this.#register();
    this.#bootstrap = (await this.#register()).bootstrap;
  }

  async turn(prompt, from = COMMAND_LINE) {
    const turn = await this.begin(prompt, from);
    await turn.end();
    return turn;
  }

  /** Runs a turn up to the model's request. */
  async begin(prompt, from = COMMAND_LINE) {
    const { session = "main", trigger = "user" } = from;
    const { entry, messages } = this.#session(session);
    entry.chatType = from.chatType ?? entry.chatType;
    const context = {
      ...this.#place(session),
      modelId: "m1",
      trigger,
      channel: from.channel,
      senderId: from.sender,
      inputProvenance: from.provenance,
    };

    const tools = this.listTools(from);
    const files = await this.#ownFiles(context);
    const event = { prompt, messages: [...messages] };
    const early = await this.#emit("before_prompt_build", event, context);
    const toolAuthority = { allows: (tool) => tool !== "exec" || this.hasShell };
    const late = await this.#emit("before_prompt_build", event, { ...context, toolAuthority });
    const message = { role: "user", content: prompt, timestamp: nextTime() };
    const stored = { ...message, idempotencyKey: from.key ?? `${message.timestamp}:user` };
    await this.#emit("before_message_write", { message: stored }, { sessionKey: context.sessionKey });
    messages.push(message);

    return {
      system: [early?.prependSystemContext ?? "", ...files.map((file) => file.content)].join("\n"),
      beside: late?.appendContext ?? "",
      tools: tools.map((tool) => tool.name),
      call: (name, args) => this.#call(tools.find((tool) => tool.name === name), args, context),
      spawn: (child) => this.#spawn(session, child),
      end: async (reply = { content: textBlocks(replyTo(prompt)) }) => {
        messages.push({ role: "assistant", timestamp: nextTime(), ...reply });
        await this.#emit("agent_end", { messages: [...messages], success: true }, context);
      },
    };
  }

  /** Runs the plugin's tool factory. One that throws gives no tools. */
  listTools({ session = "main", sender, isOwner, channel }) {
    const speaker = { requesterSenderId: sender, senderIsOwner: isOwner, messageChannel: channel };
    try {
      return this.#plugin.factory({ ...this.#place(session), ...speaker, sandboxed: this.isSandboxed });
    } catch {
      return [];
    }
  }

  async compact(summary) {
    this.#session("main").messages = [{ role: "compactionSummary", summary, timestamp: nextTime() }];
    await this.#emit("after_compaction", {}, this.#place("main"));
  }

  rename(label) {
    this.#session("main").entry.label = label;
  }

  /** `/new`, which keeps the session's id. */
  clear() {
    this.#session("main").messages = [];
  }

  async #register() {
    const plugin = { handlers: [] };
    const getSessionEntry = ({ sessionKey }) => {
      if (this.lookupThrows) throw new Error("the session store is busy");
      return this.#sessions.get(sessionKey)?.entry;
    };
    (await this.#user.load(PLUGIN, "index.js")).default.register({
      config: this.config,
      runtime: { agent: { session: { getSessionEntry } } },
      on: (name, handler, options) => plugin.handlers.push({ name, handler, ...options }),
      registerHook: (_name, handler) => (plugin.bootstrap = handler),
      registerTool: (factory) => (plugin.factory = factory),
    });
    return plugin;
  }

  #session(session) {
    const key = keyOf(session);
    if (!this.#sessions.has(key)) this.#sessions.set(key, { entry: { sessionId: session }, messages: [] });
    return this.#sessions.get(key);
  }

  #place(session) {
    const workspaceDir = this.#user.path(this.workspace);
    return { agentId: "main", sessionKey: keyOf(session), sessionId: session, workspaceDir };
  }

  async #emit(event, details, context) {
    if (this.skipped.includes(event)) return undefined;
    const isLate = "toolAuthority" in context;
    const isDue = ({ name, requiresToolAuthority = false }) => name === event && requiresToolAuthority === isLate;
    return this.#plugin.handlers.find(isDue)?.handler(details, context);
  }

  async #ownFiles({ sessionKey, workspaceDir }) {
    const names = this.workspace === ".agents" ? OWN_FILES : [];
    const bootstrapFiles = names.map((name) => {
      const file = `${this.workspace}/${name}`;
      return { name, path: this.#user.path(file), missing: false, content: this.#user.read(file) };
    });
    const context = { sessionKey, workspaceDir, bootstrapFiles };
    await this.#bootstrap({ context });
    return context.bootstrapFiles;
  }

  async #call(tool, params, { agentId, sessionKey }) {
    const verdict = await this.#emit("before_tool_call", { toolName: tool.name, params }, { agentId, sessionKey });
    if (verdict?.block) throw new Error(verdict.blockReason);
    if (verdict?.requireApproval) {
      this.questions.push(verdict.requireApproval);
      if (!this.approves) throw new Error("The user refused");
    }
    return (await tool.execute("call-1", params)).content[0].text;
  }

  /** Gives what the subagent's own turns come from. */
  async #spawn(parent, child) {
    this.#session(child).entry.spawnedBy = keyOf(parent);
    await this.#emit("subagent_spawned", { childSessionKey: keyOf(child) }, { requesterSessionKey: keyOf(parent) });
    return { session: child, isOwner: false };
  }
}
