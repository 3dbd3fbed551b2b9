// The Briefing view.

import assert from "node:assert/strict";

import { dashboardTest } from "./support/dashboard.mjs";

/** @param {string | null} text */
const undated = (text) => text?.replace(/This session started.*\n?/, "");

dashboardTest("the text is that of signet prompt, for the role and the model that are chosen", async (tab, user) => {
  user.write(".agents/agent.yaml", "prompt: {persona: 'You are {{model}}.'}");
  await tab.open("briefing");
  await tab.field("Role").selectOption("guest");
  await tab.field("Model").fill("o3");
  await tab.sees("You are o3.");
  const printed = user.signet(["prompt", "--role", "guest", "--model", "o3"]);
  assert.equal(undated(await tab.field("Briefing text").textContent()), undated(printed));
});

dashboardTest("the lead's text is not left on show when the project is mistyped", async (tab, user) => {
  user.write(".agents/USER.md", "Private words.");
  await tab.open("briefing");
  await tab.sees("Private words.");
  await tab.field("Project").fill("~/code/apq");
  await tab.sees("There is no folder");
  await tab.field("Role").selectOption("guest");
  await tab.settled();
  assert.doesNotMatch(await tab.page.locator("main").innerText(), /Private words|signet active/);
});

dashboardTest("a blank briefing says why", async (tab, user) => {
  user.write(".agents/agent.yaml", "prompt: {scopes: {harness: {codex: {enabled: false}}}}");
  await tab.open("briefing?harness=codex");
  await tab.sees("turned off by enabled: false in agent.yaml, harness codex");
  assert.equal(await tab.field("Briefing text").count(), 0);
});

dashboardTest("the template's own comment is not in the briefing once the user has added to the file", async (tab, user) => {
  user.signet(["install", "opencode", "--offline"]);
  await tab.open("editor?source=SOUL.md");
  await tab.field("SOUL.md").fill(`${await tab.field("SOUL.md").inputValue()}Calm and exact.\n`);
  await tab.press("Save");
  await tab.isTold("Saved.");
  await tab.follow("Briefing");
  assert.match(String(await tab.field("Briefing text").textContent()), /# Soul\n\nCalm and exact\./);
});
