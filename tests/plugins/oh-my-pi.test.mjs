// oh-my-pi's subagents, forks and background turns.

import assert from "node:assert/strict";
import { test } from "node:test";

import { exchanges, roleOf } from "./conversation.mjs";
import { start } from "./hosts/oh-my-pi.mjs";
import { User } from "./user.mjs";

test("a subagent is a worker and a fork a lead, and both are captured under their parent", async (t) => {
  const user = User.with(t, "oh-my-pi");
  const parent = await start(user);
  await parent.turn("first");
  const child = await start(user, { id: "child", parentSession: parent.file, isSubagent: true });
  const fork = await start(user, { id: "fork", parentSession: "main" });

  assert.equal(roleOf(await child.turn("task")), "worker");
  assert.equal(roleOf(await fork.turn("another way")), "lead");
  assert.deepEqual(user.captured(), { main: exchanges("first"), child: exchanges("task"), fork: exchanges("another way") });
  for (const key of ["child", "fork"]) {
    assert.deepEqual(user.session(key).parents.map(({ id }) => id), [user.session("main").node.id]);
  }
});

test("a background turn that has lost the system prompt gets the briefing as a message", async (t) => {
  const session = await start(User.with(t, "oh-my-pi"));
  const { system } = await session.turn("first");
  session.systemPrompt = session.systemPrompt.slice(0, 1);
  assert.equal(roleOf({ system }), "lead");
  assert.equal(await session.added(), system);
});

test("a session that is not kept is briefed, and not captured", async (t) => {
  const user = User.with(t, "oh-my-pi");
  assert.equal(roleOf(await (await start(user, { isKept: false })).turn("first")), "lead");
  assert.deepEqual(user.captured(), {});
});
