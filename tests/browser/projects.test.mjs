// Projects with their merge, and the state of import and sync.

import assert from "node:assert/strict";
import fs from "node:fs";

import { dashboardTest } from "./support/dashboard.mjs";
import { writeSession } from "./support/history.mjs";
import { User } from "./support/user.mjs";

dashboardTest("a project whose folder is gone is merged into another, after a warning", async (tab, user) => {
  const old = user.repository("code/old");
  user.remember([{ id: "a", content: "Apples", project: old }, { id: "b", content: "Bananas", project: user.project }]);
  user.write(".agents/agent.yaml", "capture: {exclude: [~/code/app]}");
  fs.rmSync(old, { recursive: true });
  await tab.open("projects");
  await tab.press("Merge…", tab.page.getByRole("row", { name: /code\/old gone/ }));
  await tab.press("Merge", tab.page.getByRole("dialog"));
  assert.equal(user.json(["project", "list"]).length, 2, "no project is chosen in advance");
  await tab.field("Into").selectOption({ index: 1 });
  await tab.sees("covers one of the two");
  await tab.answer("Merge");
  await tab.isTold("Merged ~/code/old, with 1 memory and 0 sessions, into ~/code/app.");
  assert.equal(user.json(["project", "list"]).length, 1);
  await tab.follow("2");
  await tab.sees("2 memories");
  assert.deepEqual((await tab.memoryIds()).toSorted(), ["a", "b"]);
});

dashboardTest("history that waits is counted, and imported only after a question", async (tab, user) => {
  for (const number of [1, 2]) writeSession(user, { number, said: [`Task ${number}`, "Done."] });
  await tab.open("sync");
  await tab.page.getByRole("row", { name: "~/code/app Claude Code 2 0" }).waitFor();
  await tab.press("Import");
  await tab.answer("Cancel");
  assert.deepEqual(user.json(["session", "list"]), []);
  await tab.press("Import");
  await tab.answer("Import");
  await tab.isTold("Imported 2 sessions with 4 turns.");
  await tab.sees("There is nothing new to import.");
  assert.equal(user.json(["session", "list"]).length, 2);
});

dashboardTest("sync shows its folder and machines, runs, and says when the folder is missing", async (tab, user) => {
  await tab.open("sync");
  await tab.sees("This machine does not sync.");
  await tab.sees("There is nothing new to import.");
  assert.equal(await tab.page.getByRole("button", { name: /Import|mirroring/ }).count(), 0);

  const [folder, desktop] = [user.path("shared"), new User()];
  fs.mkdirSync(folder);
  user.signet(["sync", folder]);
  desktop.env.HOSTNAME = "desktop";
  desktop.remember([{ id: "a", content: "Apples" }]);
  desktop.signet(["sync", folder]);
  desktop.leave();
  await tab.page.reload();
  await tab.press("Sync now");
  await tab.isTold(/Took in \d+ change/);
  await tab.page.getByRole("row", { name: /desktop/ }).waitFor();
  assert.deepEqual(user.memoryIds(), ["a"]);

  fs.rmSync(folder, { recursive: true });
  await tab.page.reload();
  await tab.sees("is missing, or has lost Signet's files");
});
