// Claude Code's two routes for the briefing: its module, and the command hook that stands in.

import assert from "node:assert/strict";
import { test } from "node:test";

import { roleOf } from "./conversation.mjs";
import { OWN_BLOCK, start } from "./hosts/claude-code.mjs";
import { User } from "./user.mjs";

test("the module puts the briefing after Claude Code's own context", async (t) => {
  const user = User.with(t, "claude-code");
  const briefing = { name: "signet", text: user.signet(["prompt"]).trimEnd() };
  assert.deepEqual((await start(user)).blocks, [OWN_BLOCK, briefing]);
});

test("one run serves two requests at once, and a compaction gets a new one", async (t) => {
  const claude = await start(User.with(t, "claude-code"));
  assert.equal(claude.runs, 1);
  await claude.compact("So far.");
  assert.equal(claude.runs, 2);
});

test("without the executable, Claude Code's own context is kept", async (t) => {
  const user = User.with(t, "claude-code");
  user.removeExecutable();
  assert.deepEqual((await start(user)).blocks, [OWN_BLOCK]);
});

test("with modules switched off, the command hook briefs", async (t) => {
  const claude = await start(User.with(t, "claude-code"), { runsModules: false });
  assert.equal(roleOf(await claude.turn("first")), "lead");
});
