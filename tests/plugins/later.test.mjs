// Turns that Signet cannot take yet. OpenClaw and OpenCode have no transcript file, so someone must keep them.

import assert from "node:assert/strict";
import { test } from "node:test";

import { exchanges } from "./conversation.mjs";
import * as openclaw from "./hosts/openclaw.mjs";
import * as opencode from "./hosts/opencode.mjs";
import { User } from "./user.mjs";

const { OWNER, STRANGER } = openclaw;

for (const [harness, { start }] of Object.entries({ openclaw, opencode })) {
  test(`after settings that cannot be read, ${harness} hands the turns over in order and to their own session`, async (t) => {
    const user = User.with(t, harness);
    const host = await start(user);
    await user.withBrokenSettings(async () => {
      await host.turn("first");
      await host.turn("second");
    });
    assert.deepEqual(user.captured(), {});

    await host.turn("elsewhere", harness === "openclaw" ? { session: "other" } : "other");
    await host.turn("third");
    assert.deepEqual(user.captured(), { main: exchanges("first", "second", "third"), other: exchanges("elsewhere") });
  });

  test(`after a locked store, turns arrive with no further one in ${harness}`, async (t) => {
    const user = User.with(t, harness);
    const host = await start(user);
    await user.withLockedStore(async () => {
      await host.turn("first");
      await host.turn("second");
    });
    assert.deepEqual(user.captured(), { main: exchanges("first", "second") });
  });
}

for (const [obstacle, during] of Object.entries({
  "settings that cannot be read": (user, action) => user.withBrokenSettings(action),
  "a locked store": (user, action) => user.withLockedStore(action),
})) {
  test(`after ${obstacle}, the owner's turns are not spent on a guest's, and a guest's never come back`, async (t) => {
    const user = User.with(t, "openclaw");
    const gateway = await openclaw.start(user);
    await during(user, async () => {
      await gateway.turn("mine", OWNER);
      await gateway.turn("theirs", STRANGER);
    });
    await gateway.turn("theirs again", STRANGER);
    await gateway.turn("mine again", OWNER);
    assert.deepEqual(user.captured(), { main: exchanges("mine", "mine again") });
  });
}

test("turns that waited are dropped for good if the mended settings refuse them", async (t) => {
  const user = User.with(t, "openclaw");
  const gateway = await openclaw.start(user);
  await user.withBrokenSettings(() => gateway.turn("first"));
  user.write(".agents/agent.yaml", "capture: {enabled: false}");
  await gateway.turn("second");
  user.write(".agents/agent.yaml", "");
  await gateway.turn("third");
  assert.deepEqual(user.captured(), { main: exchanges("third") });
});

test("turns that waited outlast a moment without the executable", async (t) => {
  const user = User.with(t, "openclaw");
  const gateway = await openclaw.start(user);
  await user.withBrokenSettings(() => gateway.turn("first"));
  user.removeExecutable();
  await gateway.turn("second");
  user.restoreExecutable();
  await gateway.turn("third");
  assert.deepEqual(user.captured(), { main: exchanges("first", "third") });
});

test("turns that waited while OpenCode's look-up failed are handed over once it answers", async (t) => {
  const user = User.with(t, "opencode");
  const host = await opencode.start(user);
  host.failedLookup = () => ({ error: {} });
  await user.withBrokenSettings(() => host.turn("first"));
  host.failedLookup = undefined;
  await host.turn("second");
  assert.deepEqual(user.captured(), { main: exchanges("first", "second") });
});
