// Adding, editing, forgetting and erasing memories, and the review of close pairs.

import assert from "node:assert/strict";

import { dashboardTest } from "./support/dashboard.mjs";
import { numberedMemories } from "./support/history.mjs";

dashboardTest("a memory is added to this project, with its secret redacted", async (tab, user) => {
  await tab.open("memory");
  await tab.sees("No memories yet");
  await tab.press("Add a memory");
  await tab.field("Content").fill("Staging is at postgres://app:k8Zq2vXw91Lp@db.example/app");
  await tab.page.getByPlaceholder("Separated by commas").fill("db, staging");
  await tab.page.keyboard.press("Control+s");
  await tab.isTold(/Remembered as .*redacted/);
  const [{ id, content, project, tags, who }] = user.json(["memory", "list"]);
  assert.deepEqual({ project, tags, who }, { project: user.project, tags: ["db", "staging"], who: "user" });
  assert.doesNotMatch(content, /k8Zq2vXw91Lp/);
  assert.deepEqual(await tab.memoryIds(), [id]);
});

dashboardTest("an edit changes only what was edited, and the history is kept", async (tab, user) => {
  user.remember([{ id: "a", content: "Tuesdays", project: user.project, tags: ["release"], importance: 0.9 }]);
  await tab.open("memory");
  await tab.press("Edit");
  await tab.field("Content").fill("Thursdays");
  await tab.field("Belongs to").selectOption("global");
  await tab.press("Save");
  await tab.isTold("Saved a.");
  const { content, project, tags, importance } = user.json(["memory", "get", "a"]);
  assert.deepEqual({ content, project, tags, importance }, { content: "Thursdays", project: null, tags: ["release"], importance: 0.9 });
  await tab.press("History");
  await tab.sees("Tuesdays");
});

dashboardTest("an edit of a memory that has changed meanwhile shows both texts", async (tab, user) => {
  user.remember([{ id: "a", content: "Tuesdays" }]);
  await tab.open("memory");
  await tab.press("Edit");
  await tab.field("Content").fill("Thursdays");
  user.signet(["memory", "edit", "a", "--content", "Fridays"]);
  await tab.press("Save");
  await tab.isTold("nothing was saved");
  assert.deepEqual([await tab.field("Their text").innerText(), await tab.field("Content").inputValue()], ["Fridays\n", "Thursdays"]);
  await tab.press("Save");
  await tab.isTold("Saved a.");
  assert.equal(user.json(["memory", "get", "a"]).content, "Thursdays");
});

dashboardTest("a forgotten memory can be brought back after a search, by Undo or by the filter", async (tab, user) => {
  user.remember([{ id: "a", content: "Apples" }, { id: "b", content: "Bananas" }]);
  await tab.open("memory");
  await tab.press("Forget", tab.row("b"));
  await tab.isTold("Forgot b.");
  await tab.press("Forget", tab.row("a"));
  await tab.isTold("Forgot a.");
  await tab.field("Search").fill("apples");
  await tab.sees("Nothing matches");
  await tab.press("Undo");
  await tab.row("a").waitFor();
  assert.deepEqual(user.memoryIds(), ["a"]);

  await tab.open("memory?forgotten=yes");
  await tab.press("Restore", tab.row("b"));
  await tab.isTold("Restored b.");
  assert.deepEqual(user.memoryIds("--forgotten"), []);
});

dashboardTest("a draft is not lost to a search, another view, Back or a reload without a question", async (tab, user) => {
  user.remember([{ id: "a", content: "Apples" }]);
  await tab.open("briefing");
  await tab.follow("Memory");
  await tab.press("Edit");
  await tab.field("Content").fill("Apples and pears");
  const ways = [() => tab.field("Search").fill("pears"), () => tab.follow("Sessions"), () => tab.page.goBack(), () => tab.press("Cancel")];
  for (const leave of ways) {
    await leave();
    await tab.answer("Keep editing");
    const state = [tab.address, await tab.field("Search").inputValue(), await tab.field("Content").inputValue()];
    assert.deepEqual(state, ["memory", "", "Apples and pears"], String(leave));
  }

  const asked = tab.page.waitForEvent("dialog");
  await tab.page.evaluate(() => void setTimeout(() => location.reload()));
  const question = await asked;
  assert.equal(question.type(), "beforeunload");
  await question.dismiss();

  await tab.follow("Sessions");
  await tab.answer("Discard");
  await tab.sees("No sessions yet");
  assert.equal(user.json(["memory", "get", "a"]).content, "Apples");
});

// With no pause the second click meets a busy button. With one, it meets whatever took the button's place.
for (const pause of [0, 300]) {
  dashboardTest(`a double-click is one action, with ${pause} ms between the clicks`, async (tab, user) => {
    user.remember(numberedMemories(200));
    await tab.open("memory");
    /** @param {string} name @param {import("playwright-core").Locator} [within] */
    async function doubleClick(name, within) {
      await tab.button(name, within).hover();
      for (const clickCount of [1, 2]) {
        await tab.page.mouse.down({ clickCount });
        await tab.page.mouse.up({ clickCount });
        if (pause > 0) await tab.page.waitForTimeout(pause);
      }
      await tab.settled();
    }

    await doubleClick("Forget", tab.row("m199"));
    await doubleClick("Undo");
    await doubleClick("Pin", tab.row("m199"));
    await tab.press("Edit", tab.row("m199"));
    await tab.field("Content").fill("Reworded");
    await doubleClick("Save");
    await tab.isTold("Saved m199.");
    const reasons = user.json(["memory", "get", "m199"]).history.map((/** @type {{reason: string}} */ past) => past.reason);
    assert.deepEqual(reasons, ["forgotten", "restored", "pinned", "edited in the dashboard"]);
    await doubleClick("Show more");
    assert.deepEqual(await tab.memoryIds(), user.memoryIds().slice(0, 100));
  });
}

dashboardTest("several rows are pinned, forgotten, restored and erased at once", async (tab, user) => {
  user.remember(numberedMemories(4));
  await tab.open("memory");
  const toolbar = tab.page.getByRole("toolbar");
  await tab.field("Select m0").check();
  await tab.field("Select m2").check();
  await tab.press("Pin", toolbar);
  await tab.isTold("Pinned 2 memories.");
  assert.deepEqual(user.memoryIds("--pinned"), ["m2", "m0"]);

  await tab.field("Select all shown").check();
  await tab.press("Forget", toolbar);
  await tab.sees("0 memories");
  await tab.press("Restore", toolbar);
  await tab.isTold("Restored 4 memories.");

  await tab.field("Select m3").uncheck();
  await tab.press("Erase", toolbar);
  await tab.answer("Cancel");
  assert.equal(user.memoryIds().length, 4);
  await tab.press("Erase", toolbar);
  await tab.answer("Erase");
  await tab.isTold("Erased 3 memories.");
  assert.deepEqual([await tab.memoryIds(), user.memoryIds(), user.memoryIds("--forgotten")], [["m3"], ["m3"], []]);
});

dashboardTest("an erasure says where a copy remains", async (tab, user) => {
  const text = "The staging cluster lives in Dublin";
  user.remember([{ id: "a", content: text, forgotten_at: "2026-01-10T12:00:00Z" }]);
  user.signet(["hook", "session-end", "-H", "opencode"], JSON.stringify({ session_id: "one", said: [{ by: "user", text, at: Date.now() }] }));
  await tab.open("memory?forgotten=yes");
  await tab.press("Erase", tab.row("a"));
  await tab.answer("Erase");
  await tab.isTold(/copies of its text remain.*signet session forget/);
  assert.deepEqual(user.memoryIds("--forgotten"), []);
});

dashboardTest("close pairs are settled by forgetting one or by keeping both", async (tab, user) => {
  user.remember([
    { id: "a", content: "Releases are cut from main on Tuesdays", created_at: "2026-01-01T12:00:00Z" },
    { id: "b", content: "Releases are cut from main on Thursdays", project: user.project },
    { id: "c", content: "Invoices are retried with exponential backoff", created_at: "2026-01-01T12:00:00Z" },
    { id: "d", content: "Invoices are retried at most five times" },
  ]);
  await tab.open("review");
  await tab.field("Project").selectOption({ label: "~/code/app" });
  await tab.sees("2 pairs");
  await tab.press("Forget", tab.row("a"));
  await tab.press("Keep both", tab.page.getByRole("listitem").filter({ hasText: "Invoices" }));
  await tab.sees("both kept");
  await tab.settled();
  assert.deepEqual([user.json(["memory", "review"]), user.memoryIds("--forgotten")], [[], ["a"]]);
  await tab.page.reload();
  await tab.sees("No two memories are close");
});
