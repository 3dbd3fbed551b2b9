// Which of OpenCode's requests are briefed, and for what role.

import assert from "node:assert/strict";
import { test } from "node:test";

import { exchanges, roleOf } from "./conversation.mjs";
import { start } from "./hosts/opencode.mjs";
import { User } from "./user.mjs";

async function setUp(t) {
  const user = User.with(t, "opencode");
  return { user, opencode: await start(user) };
}

test("a subagent is a worker, and is captured under its parent", async (t) => {
  const { user, opencode } = await setUp(t);
  await opencode.turn("first");
  opencode.parents.child = "main";
  assert.equal(roleOf(await opencode.turn("task", "child")), "worker");
  assert.deepEqual(user.session("child").parents.map(({ id }) => id), [user.session("main").node.id]);
});

for (const [name, failure] of Object.entries({
  rejects: () => Promise.reject(new Error("connection refused")),
  "answers with an error": () => ({ error: { name: "NotFoundError" } }),
})) {
  test(`while the look-up ${name}, a session is a worker's unless it is known`, async (t) => {
    const { user, opencode } = await setUp(t);
    opencode.failedLookup = failure;
    assert.equal(roleOf(await opencode.turn("first")), "worker");
    opencode.failedLookup = undefined;
    assert.equal(roleOf(await opencode.turn("second")), "lead");
    opencode.failedLookup = failure;
    assert.equal(roleOf(await opencode.turn("third")), "lead");
    assert.deepEqual(user.captured(), { main: exchanges("first", "second", "third") });
  });
}

test("a request for a title, or outside any session, is not briefed", async (t) => {
  const { opencode } = await setUp(t);
  assert.equal(await opencode.addedTo("You are a title generator.", "main"), "");
  assert.equal(await opencode.addedTo("<env>", undefined), "");
});

test("a turn of more messages than one page is captured from its start", async (t) => {
  const { user, opencode } = await setUp(t);
  const turn = await opencode.begin("first");
  const steps = Array.from({ length: 40 }, (_, number) => `Step ${number}.`);
  for (const step of steps) opencode.add("main", "assistant", step);
  await turn.end();
  assert.deepEqual(user.captured().main.slice(0, -1), ["first", ...steps]);
});

test("a tool's optional parameters stay optional", async (t) => {
  const { opencode } = await setUp(t);
  const definition = {};
  await opencode.hooks["tool.definition"]({ toolID: "signet_memory_search" }, definition);
  assert.ok("limit" in definition.jsonSchema.properties);
  assert.ok(!definition.jsonSchema.required?.includes("limit"));
});

test("half of an emoji does not cost the turn", async (t) => {
  const { user, opencode } = await setUp(t);
  await opencode.turn(`cut ${"🦀"[0]}`);
  assert.deepEqual(user.captured(), { main: exchanges("cut \ufffd") });
});

test("a tool's parts are handed over with their message", async (t) => {
  const { user, opencode } = await setUp(t);
  const turn = await opencode.begin("first");
  const state = { status: "completed", input: { command: "make" }, metadata: { exit: 2 } };
  opencode.add("main", "assistant", "").parts.push({ type: "tool", tool: "bash", callID: "1", state });
  await turn.end();
  const { kind, text, failed } = user.session("main").turns[1];
  assert.deepEqual([kind, text, failed], ["command", "make", true]);
});

test("a turn is captured while it waits at a usage limit, and only once when it goes on", async (t) => {
  const { user, opencode } = await setUp(t);
  const turn = await opencode.begin("first");
  await turn.retry();
  assert.deepEqual(user.captured(), { main: ["first"] });
  await turn.end();
  assert.deepEqual(user.captured(), { main: exchanges("first") });
});

test("a turn that began off the record stays so after a wait at a usage limit", async (t) => {
  const { user, opencode } = await setUp(t);
  user.write(".agents/agent.yaml", "capture: {enabled: false}");
  const turn = await opencode.begin("hush");
  await turn.retry();
  user.write(".agents/agent.yaml", "");
  await turn.end();
  await opencode.turn("aloud");
  assert.deepEqual(user.captured(), { main: exchanges("aloud") });
});

test("an undone turn is withdrawn", async (t) => {
  const { user, opencode } = await setUp(t);
  await opencode.turn("first");
  await opencode.turn("mistaken");
  await opencode.undo();
  await opencode.turn("better");
  const kinds = user.session("main").turns.map(({ kind }) => kind);
  assert.deepEqual(kinds, ["user", "assistant", "withdrawn", "withdrawn", "user", "assistant"]);
});

test("a title is kept, and the placeholder is not", async (t) => {
  const { user, opencode } = await setUp(t);
  await opencode.turn("first");
  assert.equal(user.session("main").title, undefined);
  opencode.title = "Ports";
  await opencode.turn("second");
  assert.equal(user.session("main").title, "Ports");
});
