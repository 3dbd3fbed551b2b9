// What all views share: the address, waiting, and failures.

import assert from "node:assert/strict";

import { Tab, dashboardTest } from "./support/dashboard.mjs";
import { numberedMemories, writeSession } from "./support/history.mjs";

dashboardTest("the view, filters and selection survive a reload, Back and a new tab", async (tab, user) => {
  user.remember(numberedMemories(4, (number) => ({ pinned: number < 2 })));
  await tab.open("briefing");
  await tab.follow("Memory");
  await tab.field("Pinned").check();
  await tab.sees("2 memories");
  await tab.field("Select m1").check();
  assert.ok(!tab.page.url().includes("token"));

  /** @param {Tab} where */
  async function isAsItWasLeft(where) {
    await where.sees("1 selected");
    assert.deepEqual(await where.memoryIds(), ["m1", "m0"]);
    assert.ok((await where.field("Pinned").isChecked()) && (await where.field("Select m1").isChecked()));
  }
  await tab.page.reload();
  await isAsItWasLeft(tab);
  await tab.follow("Editor");
  await tab.page.goBack();
  await isAsItWasLeft(tab);
  const other = new Tab(await tab.page.context().newPage(), tab.server);
  await other.page.goto(tab.page.url());
  await isAsItWasLeft(other);
});

dashboardTest("the chosen section, source and session survive a reload", async (tab, user) => {
  writeSession(user, { number: 1, said: ["Tidy the styles", "They are tidy."] });
  user.signet(["session", "import", "--yes"]);
  await tab.open("briefing?role=worker");
  await tab.page.getByRole("button", { name: /^date/ }).click();
  await tab.page.reload();
  assert.match(String(await tab.page.locator(".marked").textContent()), /^This session started/);
  await tab.follow("Editor");
  await tab.follow("USER.md");
  await tab.page.reload();
  await tab.field("USER.md").waitFor();
  await tab.follow("Sessions");
  await tab.follow(/^Tidy the styles/);
  await tab.page.reload();
  await tab.sees("They are tidy.");
});

dashboardTest("waiting is shown, and holds up no other view", async (tab, user) => {
  user.signet(["install", "codex", "--offline"]);
  await tab.open("briefing");
  const { release } = await tab.delay("doctor?");
  await tab.follow("Harnesses");
  await tab.sees("Checking…");
  assert.equal(await tab.page.locator("body.waiting").count(), 1);
  await tab.follow("Memory");
  await tab.sees("No memories yet");
  release();
  await tab.follow("Harnesses");
  await tab.sees("signet install codex --yes");
});

dashboardTest("a server that has stopped is named, and the draft stays", async (tab) => {
  await tab.open("editor?source=SOUL.md");
  await tab.field("SOUL.md").fill("Calm.");
  await tab.server.stop();
  await tab.press("Save");
  await tab.isTold("Signet does not answer.");
  assert.equal(await tab.field("SOUL.md").inputValue(), "Calm.");
});

dashboardTest("an address that names what is gone says so", async (tab) => {
  await tab.open("memory?project=0badc0de");
  await tab.sees("is not the folder or the id of a project");
  await tab.open("sessions?session=s123");
  await tab.sees("has been erased, or never existed");
  await tab.open("nowhere");
  assert.equal(await tab.page.title(), "Briefing · Signet");
});

dashboardTest("a view that failed to load can be tried again", async (tab) => {
  await tab.open("agents");
  await tab.page.route("**/api/overview?*", (route) => route.abort(), { times: 1 });
  await tab.follow("Memory");
  await tab.press("Try again");
  await tab.sees("No memories yet");
});
