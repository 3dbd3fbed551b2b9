// Whom OpenClaw's plugin takes for the owner, and what everyone else is kept from.

import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { count, exchanges, replyTo, roleOf } from "./conversation.mjs";
import { OWNER, STRANGER, reportFrom, start } from "./hosts/openclaw.mjs";
import { MEMORY, PROFILE, SOUL, User } from "./user.mjs";

const SEARCH = "signet_memory_search";

async function setUp(t) {
  const user = User.with(t, "openclaw");
  return { user, gateway: await start(user) };
}

function assertTrusted(request, role = "lead") {
  assert.equal(roleOf(request), role);
  assert.ok(request.tools.includes(SEARCH));
}

function assertGuest(request) {
  assert.deepEqual([roleOf(request), request.tools, request.beside], ["guest", [], ""]);
}

/** Plays a turn that starts a subagent, and gives what that subagent's turns come from. */
async function delegate(gateway, from, child) {
  const turn = await gateway.begin(`start ${child}`, from);
  const subagent = await turn.spawn(child);
  await turn.end();
  return subagent;
}

describe("the owner", () => {
  for (const [name, from] of Object.entries({
    "in a direct message": OWNER,
    "on the command line": { isOwner: true },
    "in web chat": { channel: "webchat", sender: "browser", isOwner: false, chatType: "direct" },
    "by a cron job": { trigger: "cron" },
  })) {
    test(`${name} has the lead's briefing and tools, and is captured`, async (t) => {
      const { user, gateway } = await setUp(t);
      assertTrusted(await gateway.turn("hello", from));
      assert.deepEqual(user.captured(), { main: exchanges("hello") });
    });
  }
});

describe("a guest", () => {
  for (const [name, from] of Object.entries({
    "a stranger in a direct message": STRANGER,
    "a sender of whom OpenClaw says nothing": { ...STRANGER, isOwner: undefined },
    "the owner in a group that shares the main session": { ...OWNER, chatType: "group" },
    "the owner in a channel": { ...OWNER, chatType: "channel" },
    "the owner in a group known only by its key": { ...OWNER, chatType: undefined, session: "telegram:group:7" },
    "web chat in a group's session": { channel: "webchat", chatType: "group" },
  })) {
    test(`${name} gets nothing private, and is not captured`, async (t) => {
      const { user, gateway } = await setUp(t);
      user.signet(["remember", "--global", "Deployments to the kestrel cluster need the canary flag."]);
      assertGuest(await gateway.turn("Which flag do deployments to the kestrel cluster need?", from));
      assert.deepEqual(user.captured(), {});
    });
  }
});

describe("a session that the owner shares", () => {
  test("has a role for each turn, and only the owner's are captured", async (t) => {
    const { user, gateway } = await setUp(t);
    assertTrusted(await gateway.turn("mine", OWNER));
    assertGuest(await gateway.turn("theirs", STRANGER));
    assertTrusted(await gateway.turn("mine again", OWNER));
    await gateway.compact("The stranger said theirs.");
    await gateway.turn("mine at last", OWNER);
    assert.deepEqual(user.captured(), { main: exchanges("mine", "mine again", "mine at last") });
    assert.doesNotMatch(JSON.stringify(user.session("main")), /theirs/);
  });

  test("stops trusting a sender who is no longer the owner", async (t) => {
    const { gateway } = await setUp(t);
    assertTrusted(await gateway.turn("mine", OWNER));
    assertGuest(await gateway.turn("still mine?", { ...OWNER, isOwner: false }));
  });

  test("refuses a tool of the owner's turn once a guest's has begun", async (t) => {
    const { gateway } = await setUp(t);
    const owners = await gateway.turn("mine", OWNER);
    assert.ok((await owners.call(SEARCH, { query: "staging" })).includes(MEMORY));
    await gateway.begin("theirs", STRANGER);
    await assert.rejects(owners.call(SEARCH, { query: "staging" }), /no tool/);
  });
});

describe("a subagent", () => {
  test("of the owner is a worker, and is captured under its parent", async (t) => {
    const { user, gateway } = await setUp(t);
    assertTrusted(await gateway.turn("task", await delegate(gateway, OWNER, "subagent:a")), "worker");
    assert.deepEqual(user.captured()["subagent:a"], exchanges("task"));
    assert.deepEqual(user.session("subagent:a").parents.map(({ id }) => id), [user.session("main").node.id]);
  });

  test("of a guest is a guest, as is its own, even after the owner has spoken", async (t) => {
    const { user, gateway } = await setUp(t);
    const child = await delegate(gateway, STRANGER, "subagent:a");
    await gateway.turn("mine", OWNER);
    assertGuest(await gateway.turn("task", child));
    assertGuest(await gateway.turn("smaller task", await delegate(gateway, child, "subagent:b")));
    assert.deepEqual(user.captured(), { main: exchanges("mine") });
  });

  test("of the owner is a guest once a restart has lost its origin", async (t) => {
    const { gateway } = await setUp(t);
    const child = await delegate(gateway, OWNER, "subagent:a");
    await gateway.restart();
    assertGuest(await gateway.turn("task", child));
    assert.equal(roleOf(await gateway.turn("result", reportFrom("subagent:a"))), "guest");
  });
});

describe("an errand that reports back", () => {
  test("to a guest is a guest's turn, though the owner spoke last", async (t) => {
    const { user, gateway } = await setUp(t);
    await gateway.turn("task", await delegate(gateway, STRANGER, "subagent:a"));
    assertTrusted(await gateway.turn("mine", OWNER));
    assertGuest(await gateway.turn("result", reportFrom("subagent:a")));
    assertTrusted(await gateway.turn("nightly", { trigger: "cron" }));
    assert.deepEqual(user.captured(), { main: exchanges("mine", "nightly") });
  });

  test("to the owner is the lead's turn, and the result is not taken for the owner's words", async (t) => {
    const { user, gateway } = await setUp(t);
    await gateway.turn("task", await delegate(gateway, OWNER, "subagent:a"));
    assertTrusted(await gateway.turn("result", reportFrom("subagent:a")));
    assert.deepEqual(user.captured().main, [...exchanges("start subagent:a"), replyTo("result")]);
  });

  test("to the owner is the lead's turn, though a guest spoke last", async (t) => {
    const { gateway } = await setUp(t);
    await gateway.turn("task", await delegate(gateway, OWNER, "subagent:a"));
    await gateway.turn("theirs", STRANGER);
    assertTrusted(await gateway.turn("result", reportFrom("subagent:a")));
  });
});

describe("a look-up that throws", () => {
  test("leaves the turn with nothing, whoever spoke before", async (t) => {
    const { user, gateway } = await setUp(t);
    await gateway.turn("mine", OWNER);
    gateway.lookupThrows = true;
    const request = await gateway.turn("in a group", { ...OWNER, chatType: "group" });
    assert.deepEqual([roleOf(request), request.tools], ["none", []]);
    assert.deepEqual(user.captured(), { main: exchanges("mine") });
  });

  test("makes a guest of a subagent that the turn starts", async (t) => {
    const { gateway } = await setUp(t);
    await gateway.turn("mine", OWNER);
    gateway.lookupThrows = true;
    const child = await delegate(gateway, STRANGER, "subagent:a");
    gateway.lookupThrows = false;
    assertGuest(await gateway.turn("task", child));
  });
});

describe("where the prompt hook has not run", () => {
  test("the heartbeat before it is not taken for the owner's words", async (t) => {
    const { user, gateway } = await setUp(t);
    await gateway.turn("poll", { isOwner: true, trigger: "heartbeat" });
    gateway.skipped = ["before_prompt_build"];
    await gateway.turn("mine", OWNER);
    assert.deepEqual(user.captured(), { main: exchanges("mine") });
  });

  test("the end of a turn still tells the owner from a guest, and takes that turn alone", async (t) => {
    const { user, gateway } = await setUp(t);
    await gateway.turn("mine", OWNER);
    gateway.skipped = ["before_prompt_build"];
    await gateway.turn("theirs", STRANGER);
    await gateway.turn("mine again", OWNER);
    assert.deepEqual(user.captured(), { main: exchanges("mine", "mine again") });
  });
});

test("a prompt is known by the key under which OpenClaw stored it", async (t) => {
  const { user, gateway } = await setUp(t);
  for (const key of ["a", "a", "b"]) await gateway.turn("again", { ...OWNER, key });
  assert.equal(user.captured().main.filter((text) => text === "again").length, 2);
});

test("a session keeps its label as its title", async (t) => {
  const { user, gateway } = await setUp(t);
  gateway.rename("Ports");
  await gateway.turn("mine", OWNER);
  assert.equal(user.session("main").title, "Ports");
});

describe("what is not conversation", () => {
  test("a message that no person sent recalls nothing", async (t) => {
    const { user, gateway } = await setUp(t);
    await gateway.turn("first", OWNER);
    user.signet(["remember", "--global", "Ferry tickets are refunded at the harbour"]);
    const about = "Where are ferry tickets refunded?";
    const notice = await gateway.turn(about, { ...OWNER, provenance: { kind: "internal_system" } });
    assert.doesNotMatch(notice.beside, /harbour/);
    assert.match((await gateway.turn(about, OWNER)).beside, /harbour/);
  });

  test("a heartbeat and a memory flush are briefed, and not captured", async (t) => {
    const { user, gateway } = await setUp(t);
    assertTrusted(await gateway.turn("poll", { isOwner: true, trigger: "heartbeat" }));
    assert.equal(roleOf(await gateway.turn("save your notes", { trigger: "memory" })), "flush");
    await gateway.turn("mine", OWNER);
    assert.deepEqual(user.captured(), { main: exchanges("mine") });
  });

  test("a memory flush in the middle of a guest's turn does not make it the owner's", async (t) => {
    const { user, gateway } = await setUp(t);
    const guests = await gateway.begin("theirs", STRANGER);
    await gateway.turn("save your notes", { trigger: "memory" });
    await guests.end();
    assert.deepEqual(user.captured(), {});
  });

  test("an incognito thread and a provider's error are not captured", async (t) => {
    const { user, gateway } = await setUp(t);
    assertTrusted(await gateway.turn("hush", { isOwner: true, session: "dashboard:incognito-1" }));
    await (await gateway.begin("mine", OWNER)).end({ content: "Overloaded", stopReason: "error" });
    assert.deepEqual(user.captured(), { main: ["mine"] });
  });
});

test("`/new` builds the briefing anew", async (t) => {
  const { user, gateway } = await setUp(t);
  await gateway.turn("first");
  user.write(".agents/SOUL.md", "Speak like a ferry captain.");
  gateway.clear();
  assert.match((await gateway.turn("second")).system, /ferry captain/);
});

describe("where OpenClaw's workspace is Signet's", () => {
  /** How often the soul, the profile and the memory reach the model. */
  const copies = ({ system }) => [SOUL, PROFILE, MEMORY].map((text) => count(system, text));

  for (const [name, arrange] of Object.entries({
    "with a briefing": () => {},
    "without the executable": ({ user }) => user.removeExecutable(),
    "without leave to brief": ({ gateway }) => {
      gateway.config.plugins.entries.signet.hooks.allowConversationAccess = false;
      gateway.skipped = ["before_prompt_build", "agent_end"];
    },
  })) {
    test(`${name}, the owner gets each file once and a guest no private one`, async (t) => {
      const { user, gateway } = await setUp(t);
      gateway.workspace = ".agents";
      arrange({ user, gateway });
      assert.deepEqual(copies(await gateway.turn("mine", OWNER)), [1, 1, 1]);
      assert.deepEqual(copies(await gateway.turn("theirs", STRANGER)), [1, 0, 0]);
    });
  }
});
