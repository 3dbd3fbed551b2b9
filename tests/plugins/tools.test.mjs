// Tools reach the real store, and `secret_exec` is no easier to use than the harness's own shell.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { describe, test } from "node:test";

import * as claudeCode from "./hosts/claude-code.mjs";
import * as ohMyPi from "./hosts/oh-my-pi.mjs";
import * as openclaw from "./hosts/openclaw.mjs";
import * as opencode from "./hosts/opencode.mjs";
import * as pi from "./hosts/pi.mjs";
import { User } from "./user.mjs";

const NATIVE = { "oh-my-pi": ohMyPi, openclaw, opencode, pi };
const EXEC = "signet_secret_exec";
const COMMAND = 'touch "$HOME/ran"; echo "it is $TOKEN"';
const ARGS = { command: COMMAND, secrets: { TOKEN: "TOKEN" } };

async function setUp(t, harness, config) {
  const user = User.with(t, harness);
  user.signet(["secret", "put", "TOKEN"], "correct-horse-battery");
  return { user, host: await NATIVE[harness].start(user, config) };
}

async function assertRuns({ user, host }, { questions }) {
  assert.match(await (await host.begin("use it")).call(EXEC, ARGS), /it is \[REDACTED/);
  assert.deepEqual([existsSync(user.path("ran")), host.questions.length], [true, questions]);
}

async function assertRefused({ user, host }, reason) {
  await assert.rejects((await host.begin("use it")).call(EXEC, ARGS), reason);
  assert.ok(!existsSync(user.path("ran")));
}

for (const harness of Object.keys(NATIVE)) {
  test(`${harness} stores a memory unasked, in its session, and reports a bad call`, async (t) => {
    const { user, host } = await setUp(t, harness);
    const turn = await host.begin("remember this");
    await turn.call("signet_memory_store", { content: "The ferry leaves at nine." });
    await assert.rejects(turn.call("signet_memory_store", {}), /content/);
    await turn.end();
    assert.deepEqual(host.questions, []);
    assert.match(JSON.stringify(user.session("main").linkedMemories), /The ferry leaves at nine/);
  });

  test(`${harness} says when the executable has gone, and finds it again`, async (t) => {
    const { user, host } = await setUp(t, harness);
    const turn = await host.begin("look it up");
    user.removeExecutable();
    await assert.rejects(turn.call("signet_secret_list", {}), /signet doctor/);
    user.restoreExecutable();
    assert.match(await turn.call("signet_secret_list", {}), /TOKEN/);
  });
}

describe("`secret_exec` in OpenClaw", () => {
  test("asks each time, and shows the command", async (t) => {
    const scene = await setUp(t, "openclaw");
    await assertRefused(scene, /refused/);
    scene.host.approves = true;
    await assertRuns(scene, { questions: 2 });
    const [{ description, allowedDecisions }] = scene.host.questions;
    assert.deepEqual([JSON.parse(description), allowedDecisions], [ARGS, ["allow-once", "deny"]]);
  });

  const agentDenies = { entries: { main: { tools: { exec: { mode: "deny" } } } } };
  for (const [name, arrange] of Object.entries({
    "the turn has no shell": (host) => (host.hasShell = false),
    "the prompt hook has not said that it has one": (host) => (host.skipped = ["before_prompt_build"]),
    "`exec.mode` denies": (host) => (host.config.tools = { exec: { mode: "deny" } }),
    "`exec.security` denies": (host) => (host.config.tools = { exec: { security: "deny" } }),
    "the agent's own policy denies": (host) =>
      Object.assign(host.config, { tools: { exec: { mode: "full" } }, agents: agentDenies }),
  })) {
    test(`is refused where ${name}`, async (t) => {
      const scene = await setUp(t, "openclaw");
      scene.host.approves = true;
      arrange(scene.host);
      await assertRefused(scene, /no shell/);
    });
  }

  test("still asks after the session's tools were listed for someone else", async (t) => {
    const { host } = await setUp(t, "openclaw");
    const turn = await host.begin("use it", openclaw.OWNER);
    host.listTools(openclaw.STRANGER);
    await assert.rejects(turn.call(EXEC, ARGS), /refused/);
  });

  test("refuses what is too long to be shown for approval", async (t) => {
    const { host } = await setUp(t, "openclaw");
    host.approves = true;
    await assert.rejects((await host.begin("use it")).call(EXEC, { ...ARGS, command: "x".repeat(512) }), /into a file/);
    assert.deepEqual(host.questions, []);
  });

  test("is not offered in a sandbox", async (t) => {
    const { host } = await setUp(t, "openclaw");
    host.isSandboxed = true;
    const { tools } = await host.begin("use it");
    assert.deepEqual([tools.includes("signet_secret_list"), tools.includes(EXEC)], [true, false]);
  });
});

describe("`secret_exec` in OpenCode", () => {
  test("asks by default", async (t) => {
    const scene = await setUp(t, "opencode");
    await assertRefused(scene, /refused/);
    scene.host.approves = true;
    await assertRuns(scene, { questions: 2 });
  });

  test("runs unasked where the user allows it", async (t) => {
    await assertRuns(await setUp(t, "opencode", { permission: { [EXEC]: "allow" } }), { questions: 0 });
  });

  test("is refused where a rule for the shell denies the command", async (t) => {
    const permission = { [EXEC]: "allow", bash: { [COMMAND]: "deny" } };
    await assertRefused(await setUp(t, "opencode", { permission }), /denies bash/);
  });
});

describe("`secret_exec` in oh-my-pi", () => {
  test("runs unasked where the shell does", async (t) => {
    const scene = await setUp(t, "oh-my-pi");
    scene.host.settings["bash.patterns"] = [{ match: "git *", approval: "allow" }];
    await assertRuns(scene, { questions: 0 });
  });

  for (const [name, settings] of Object.entries({
    "the shell asks": { "tools.approval": { bash: "prompt" } },
    "any rule restricts the shell": { "bash.patterns": [{ match: "rm *", approval: "deny" }] },
  })) {
    test(`asks where ${name}`, async (t) => {
      const scene = await setUp(t, "oh-my-pi");
      scene.host.settings = settings;
      await assertRefused(scene, /refused/);
    });
  }

  test("asks where the rules cannot be read, and runs once approved", async (t) => {
    const scene = await setUp(t, "oh-my-pi");
    scene.host.hideSettings();
    await assertRefused(scene, /refused/);
    scene.host.approves = true;
    await assertRuns(scene, { questions: 2 });
  });

  test("is refused where the session has no shell", async (t) => {
    const scene = await setUp(t, "oh-my-pi");
    scene.host.activeTools = ["read"];
    await assertRefused(scene, /no shell/);
  });
});

describe("`secret_exec` in pi", () => {
  test("asks each time, and shows the command", async (t) => {
    const scene = await setUp(t, "pi");
    await assertRefused(scene, /refused/);
    scene.host.approves = true;
    await assertRuns(scene, { questions: 2 });
    assert.deepEqual(JSON.parse(scene.host.questions[0].message), ARGS);
  });

  test("with no one to ask, takes the flag and a shell", async (t) => {
    const scene = await setUp(t, "pi");
    scene.host.hasUI = false;
    await assertRefused(scene, /--signet-allow-commands/);
    scene.host.flags["signet-allow-commands"] = true;
    scene.host.activeTools = ["read"];
    await assertRefused(scene, /no shell/);
    scene.host.activeTools = ["powershell"];
    await assertRuns(scene, { questions: 0 });
  });
});

test("`secret_exec` in Claude Code is left to the user's permission rules", async (t) => {
  const claude = await claudeCode.start(User.with(t, "claude-code"));
  assert.deepEqual([claude.runsUnasked("secret_list"), claude.runsUnasked("secret_exec")], [true, false]);
});

for (const [harness, config, arrange, reason] of [
  ["openclaw", undefined, () => {}, /refused/],
  ["opencode", undefined, () => {}, /refused/],
  ["opencode", { permission: { bash: { "signet dispatch --agent reviewer": "deny" } } }, () => {}, /denies bash/],
  ["oh-my-pi", undefined, (host) => (host.activeTools = ["read"]), /no shell/],
  ["pi", undefined, () => {}, /refused/],
]) {
  test(`\`agent_dispatch\` in ${harness} has the same guard, which says ${reason}`, async (t) => {
    const user = User.with(t, harness);
    user.signet(["agent", "add", "reviewer"]);
    const host = await NATIVE[harness].start(user, config);
    arrange(host);
    const turn = await host.begin("hand it over");
    await assert.rejects(turn.call("signet_agent_dispatch", { agent: "reviewer", task: "Look." }), reason);
  });
}
