// Changing memories while something else happens: another's change, a slow answer, or a change of view.

import assert from "node:assert/strict";

import { dashboardTest } from "./support/dashboard.mjs";
import { numberedMemories } from "./support/history.mjs";

dashboardTest("a row that is refreshed under its open form still meets the conflict", async (tab, user) => {
  user.remember([{ id: "a", content: "Tuesdays" }]);
  await tab.open("memory");
  await tab.press("Edit");
  await tab.field("Content").fill("Thursdays");
  user.signet(["memory", "edit", "a", "--content", "Fridays"]);
  await tab.field("Select a").check();
  await tab.press("Pin", tab.page.getByRole("toolbar"));
  await tab.isTold("Pinned a.");
  await tab.press("Save");
  await tab.isTold("nothing was saved");
  assert.equal(user.json(["memory", "get", "a"]).content, "Fridays");
});

dashboardTest("an edit of a memory that was forgotten meanwhile says so, and then restores it", async (tab, user) => {
  user.remember([{ id: "a", content: "Tuesdays" }]);
  await tab.open("memory");
  await tab.press("Edit");
  await tab.field("Content").fill("Thursdays");
  user.signet(["forget", "a"]);
  await tab.press("Save");
  await tab.sees("It has been forgotten, and saving restores it.");
  await tab.press("Save");
  await tab.isTold("Saved a.");
  assert.deepEqual([user.memoryIds(), user.json(["memory", "get", "a"]).content], [["a"], "Thursdays"]);
});

dashboardTest("what is typed during a slow add amends that memory", async (tab, user) => {
  await tab.open("memory");
  await tab.press("Add a memory");
  await tab.page.keyboard.type("Deploy on");
  const { release } = await tab.delay("memories/add");
  await tab.page.keyboard.press("Control+s");
  await tab.page.keyboard.type(" Fridays");
  release();
  await tab.isTold("Remembered");
  await tab.settled();
  await tab.press("Save");
  await tab.isTold("Saved");
  assert.deepEqual(user.memoryIds().map((id) => user.json(["memory", "get", id]).content), ["Deploy on Fridays"]);
});

dashboardTest("erasing one of a pair keeps the draft of the other", async (tab, user) => {
  const contents = ["Invoices retry after ten seconds", "Invoices retry after ten minutes"];
  user.remember(numberedMemories(2, (number) => ({ content: contents[number] })));
  await tab.open("review");
  await tab.press("Edit", tab.row("m1"));
  await tab.field("Content").fill("Merged wording");
  await tab.press("Forget", tab.row("m0"));
  await tab.press("Erase", tab.row("m0"));
  await tab.answer("Erase");
  await tab.sees("It has been erased.");
  assert.equal(await tab.field("Content").inputValue(), "Merged wording");
});

dashboardTest("Undo reverses only what the action did, also after a visit to another view", async (tab, user) => {
  user.remember(numberedMemories(2));
  await tab.open("memory");
  user.signet(["forget", "m0"]);
  await tab.field("Select all shown").check();
  await tab.press("Forget", tab.page.getByRole("toolbar"));
  await tab.isTold("Forgot m1.");
  await tab.follow("Sessions");
  await tab.sees("No sessions yet");
  await tab.follow("Memory");
  await tab.sees("No memories yet");
  await tab.press("Undo");
  await tab.row("m1").waitFor();
  assert.deepEqual(user.memoryIds(), ["m1"]);
});

dashboardTest("a later page ticks only the rows that the address names", async (tab, user) => {
  user.remember(numberedMemories(60, (number) => ({ tags: number === 0 ? ["db"] : [] })));
  await tab.open("memory?selected=m59,m0");
  await tab.field("Select m58").check();
  await tab.showAll();
  await tab.sees("2 selected");
  assert.ok(!(await tab.field("Select m0").isChecked()));

  await tab.field("Tags").fill("#db");
  await tab.sees("1 memory");
});
