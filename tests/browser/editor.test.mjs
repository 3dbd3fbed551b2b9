// Editing the sources of the briefing.

import assert from "node:assert/strict";

import { dashboardTest } from "./support/dashboard.mjs";

const CONFIG = ".agents/agent.yaml";

dashboardTest("a persona is previewed, and saved from anywhere with the comments kept", async (tab, user) => {
  const config = "# For every harness\nprompt:\n  persona: # one line\n    Be exact.\n  variables: {team: payments}\n";
  user.write(CONFIG, config);
  await tab.open("editor?source=persona");
  await tab.field("Persona").fill("You work for {{team}}: be brief.");
  await tab.sees("You work for payments: be brief.");
  assert.equal(user.read(CONFIG), config);
  await tab.page.getByRole("heading", { name: "Editor" }).click();
  await tab.page.keyboard.press("Control+s");
  await tab.isTold("Saved. The next session gets it.");
  assert.equal(user.read(CONFIG), config.replace("Be exact.", '"You work for {{team}}: be brief."'));
});

dashboardTest("what is typed during a slow save stays, and is not called saved", async (tab, user) => {
  await tab.open("editor?source=SOUL.md");
  await tab.field("SOUL.md").fill("Calm.");
  const { release } = await tab.delay("source");
  await tab.page.keyboard.press("Control+s");
  await tab.page.keyboard.type(" And exact.");
  release();
  await tab.isTold("What you have typed since is not saved yet.");
  assert.deepEqual([await tab.field("SOUL.md").inputValue(), user.read(".agents/SOUL.md")], ["Calm. And exact.", "Calm."]);
  await tab.press("Save");
  await tab.settled();
  assert.equal(user.read(".agents/SOUL.md"), "Calm. And exact.");
});

for (const [where, config] of Object.entries({
  "this project's scope shadows it": "prompt: {scopes: {project: {~/code/app: {persona: Ours., variables: {modle: x}}}}}",
  "the briefing is off": "prompt: {enabled: false}",
  "another section is complete": "prompt: {sections: [{name: all, text: All., complete: true}]}",
})) {
  dashboardTest(`an unknown variable is refused, in view, where ${where}`, async (tab, user) => {
    user.write(CONFIG, config);
    for (const [source, label] of [["persona", "Persona"], ["system", "System prompt"]]) {
      await tab.open(`editor?source=${source}`);
      await tab.field(label).fill("You are {{modle}}.");
      await tab.sees("did you mean");
      await tab.press("Save");
      assert.ok(await tab.isInView(await tab.isTold(/Nothing was saved.*unknown variable modle/)));
      await tab.press("Reload");
      await tab.answer("Discard");
    }
    assert.deepEqual([user.read(CONFIG), user.has(".agents/prompts/system.md")], [config, false]);
  });
}

dashboardTest("a save says when the text is cut, overridden or not sent at all", async (tab, user) => {
  user.write(".agents/agents/reviewer/USER.md", "Another.");
  /** @type {[config: string, source: string, label: string, text: string, told: string][]} */
  const cases = [
    ["", "SOUL.md", "SOUL.md", "Be calm. ".repeat(600), "is cut to its budget of 4000"],
    ["prompt: {scopes: {harness: {codex: {persona: Theirs.}}}}", "persona", "Persona", "Mine.", "takes its place for the harness codex"],
    ["prompt: {sections: [{name: identity, text: Theirs.}]}", "IDENTITY.md", "IDENTITY.md", "Mine.", "replaced by a configured section"],
    ["", "USER.md", "USER.md", "Mine.", "agents/reviewer/USER.md"],
    ["prompt: {enabled: false}", "system", "System prompt", "Mine.", "The briefing is turned off"],
  ];
  for (const [config, source, label, text, told] of cases) {
    user.write(CONFIG, config);
    await tab.open(`editor?source=${source}`);
    await tab.field(label).fill(text);
    await tab.press("Save");
    assert.match(await (await tab.isTold(told)).innerText(), /^Saved, but not every session gets all of it/);
  }
});

dashboardTest("a text of 4.5 MB is refused before anything is written", async (tab, user) => {
  user.write(".agents/SOUL.md", "Calm.");
  await tab.open("editor?source=SOUL.md");
  await tab.field("SOUL.md").evaluate((/** @type {HTMLTextAreaElement} */ area) => {
    area.value = `${"word ".repeat(900)}\n`.repeat(1000);
    area.dispatchEvent(new Event("input"));
  });
  await tab.press("Save");
  await tab.isTold("would be over the limit of 4 MB");
  assert.equal(user.read(".agents/SOUL.md"), "Calm.");
});

for (const action of ["Save", "Reload"]) {
  dashboardTest(`${action} shows both texts when the file has changed on disk`, async (tab, user) => {
    user.write(".agents/USER.md", "Likes Rust.\n");
    await tab.open("editor?source=USER.md");
    await tab.field("USER.md").fill("Likes Rust.\nLikes tests.\n");
    user.write(".agents/USER.md", "Likes Rust.\nLikes tea.\n");
    await tab.press(action);
    await tab.sees("Changed meanwhile");
    assert.deepEqual(await tab.field("Their text").locator("mark").allTextContents(), ["Likes tea.\n"]);
    assert.deepEqual([await tab.field("USER.md").inputValue(), user.read(".agents/USER.md")], ["Likes Rust.\nLikes tests.\n", "Likes Rust.\nLikes tea.\n"]);

    await tab.field("USER.md").fill("Likes Rust.\nLikes tests.\nLikes tea.\n");
    await tab.press("Save");
    await tab.isTold("Saved.");
    assert.equal(user.read(".agents/USER.md"), "Likes Rust.\nLikes tests.\nLikes tea.\n");
  });
}

dashboardTest("another edit of agent.yaml is no conflict for the persona", async (tab, user) => {
  await tab.open("editor?source=persona");
  await tab.field("Persona").fill("Be exact.");
  user.write(CONFIG, "capture: {enabled: false}\n");
  await tab.press("Save");
  await tab.isTold("Saved.");
  assert.equal(user.read(CONFIG), 'capture: {enabled: false}\nprompt:\n  persona: "Be exact."\n');
});

dashboardTest("the built-in prompt comes back only after a question", async (tab, user) => {
  await tab.open("editor");
  await tab.field("System prompt").fill("Mine alone.");
  await tab.press("Save");
  await tab.isTold("Saved.");
  assert.match(user.signet(["prompt"]), /^Mine alone\./);
  await tab.press("Use the built-in prompt");
  await tab.answer("Cancel");
  assert.equal(await tab.field("System prompt").inputValue(), "Mine alone.");
  await tab.press("Use the built-in prompt");
  await tab.answer("Replace");
  await tab.press("Save");
  await tab.settled();
  assert.ok(!user.has(".agents/prompts/system.md"));
});

dashboardTest("an emptied system prompt says that the built-in one is back, and shows it", async (tab, user) => {
  user.write(".agents/prompts/system.md", "Mine alone.");
  await tab.open("editor");
  await tab.field("System prompt").fill("");
  await tab.press("Save");
  await tab.isTold("the built-in prompt again");
  assert.match(await tab.field("System prompt").inputValue(), /signet active/);
});
