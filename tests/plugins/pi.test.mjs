// pi's other extensions, and its sessions that are not kept.

import assert from "node:assert/strict";
import { test } from "node:test";

import { roleOf } from "./conversation.mjs";
import { start } from "./hosts/pi.mjs";
import { User } from "./user.mjs";

test("the briefing stays the same while another extension replaces the system prompt, and after", async (t) => {
  const session = await start(User.with(t, "pi"));
  const { system } = await session.turn("first");
  assert.equal(roleOf({ system }), "lead");
  for (const forcedPrompt of ["Talk like a pirate.", undefined]) {
    session.forcedPrompt = forcedPrompt;
    assert.equal((await session.turn("next")).system, system);
  }
});

test("a turn that an extension starts is briefed, and gets nothing beside it", async (t) => {
  const turn = await (await start(User.with(t, "pi"))).begin(undefined);
  assert.deepEqual([roleOf(turn), turn.beside], ["lead", ""]);
});

test("a session of pi that is not kept is briefed, and not captured", async (t) => {
  const user = User.with(t, "pi");
  assert.equal(roleOf(await (await start(user, { isKept: false })).turn("first")), "lead");
  assert.deepEqual(user.captured(), {});
});
