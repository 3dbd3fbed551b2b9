// The Agents view.

import assert from "node:assert/strict";

import { dashboardTest } from "./support/dashboard.mjs";

dashboardTest("an agent is created, and its appendix reaches the next dispatch", async (tab, user) => {
  user.write(".agents/skills/review/SKILL.md", "---\nname: review\n---\nReview the branch {{branch}}.\n");
  await tab.open("agents");
  await tab.sees("No agents yet");
  await tab.field("Name").fill("reviewer");
  await tab.page.keyboard.press("Enter");
  await tab.isTold("Saved the agent reviewer.");
  assert.equal(tab.address, "agents?agent=reviewer");

  await tab.field("Appendix").fill("Check {{error}} handling first.");
  await tab.field("For").selectOption("review");
  await tab.sees("Review the branch ‹branch›");
  await tab.page.keyboard.press("Control+s");
  await tab.settled();
  const prompt = user.signet(["dispatch", "--agent", "reviewer", "--task", "Look.", "--print"]);
  assert.equal(prompt, "Look.\n\n## Agent-specific guidance\n\nCheck {{error}} handling first.\n");
});

dashboardTest("saving the appendix changes nothing else, and keeps what is typed meanwhile", async (tab, user) => {
  user.signet(["agent", "add", "reviewer", "--description", "Reviews diffs.\r\nIs strict.", "--model", "o3"]);
  const before = user.json(["agent", "show", "reviewer"]);
  await tab.open("agents");
  await tab.field("Appendix").fill("Be brief.");
  const { release } = await tab.delay("agents/save");
  await tab.page.keyboard.press("Control+s");
  await tab.page.keyboard.type(" Very.");
  release();
  await tab.isTold("Saved");
  assert.deepEqual(user.json(["agent", "show", "reviewer"]), { ...before, appendix: "Be brief." });
  assert.equal(await tab.field("Appendix").inputValue(), "Be brief. Very.");
});

dashboardTest("an agent that has changed meanwhile is shown beside the draft", async (tab, user) => {
  user.signet(["agent", "add", "reviewer"]);
  await tab.open("agents");
  await tab.field("Appendix").fill("Be brief.");
  user.signet(["agent", "set", "reviewer", "--model", "o3"]);
  await tab.press("Save");
  await tab.sees("Model: o3");
  await tab.press("Save");
  await tab.isTold("Saved");
  const { model, appendix } = user.json(["agent", "show", "reviewer"]);
  assert.deepEqual([model, appendix, await tab.field("Model").inputValue()], ["o3", "Be brief.", "o3"]);
});

dashboardTest("removing an agent names it and the jobs that need it, and its address then says that it is gone", async (tab, user) => {
  user.write(".agents/heartbeat.json", JSON.stringify({ jobs: [{ name: "nightly", schedule: { kind: "every", minutes: 60 }, prompt: "Test.", agent: "tester" }] }));
  for (const name of ["reviewer", "tester"]) user.signet(["agent", "add", name]);
  await tab.open("agents?agent=tester");
  await tab.press("Remove");
  await tab.answer("Remove");
  await tab.isTold(/Removed the agent tester\..*The job nightly .* cannot run/);
  assert.deepEqual([await tab.field("Name").inputValue(), user.json(["agent", "list"]).length], ["reviewer", 1]);
  await tab.open("agents?agent=tester");
  await tab.sees("There is no agent tester");
});
