// Finding, reading and erasing sessions.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import path from "node:path";

import { fixTheRetries } from "./support/claude-code.mjs";
import { dashboardTest } from "./support/dashboard.mjs";
import { writeSession } from "./support/history.mjs";
import { setting } from "./support/user.mjs";

/** @typedef {import("./support/dashboard.mjs").Tab} Tab */

/** @param {Tab} tab */
const titles = (tab) => tab.page.locator(".session-list strong").allTextContents();
/** @param {Tab} tab */
const pane = (tab) => tab.page.getByRole("region", { name: "Session" });

dashboardTest("a session of the real Claude Code shows its speakers, work, lineage and commands", async (tab, user) => {
  user.signet(["install", "claude-code", "codex", "--yes", "--offline"]);
  await fixTheRetries(user);
  await tab.open("sessions?query=retry.rs");
  await tab.follow(/^Failed invoices retry every second/);
  await tab.sees("The cap is still to do.");

  const turns = await tab.field("Transcript").getByRole("listitem").allInnerTexts();
  assert.deepEqual(turns.map((turn) => turn.replace(/\d+:\d+\s[AP]M/, "").replace(/\s+/g, " ")), [
    "You Failed invoices retry every second. Make the delay double each time.",
    "Edited src/retry.rs",
    "Ran grep -c backoff src/retry.rs; exit 3 failed",
    "Claude Code The delay now doubles after each failure. The cap is still to do.",
  ]);
  const about = (await pane(tab).innerText()).replace(/\s+/g, " ");
  assert.match(about, /Branch main Files src\/retry.rs Tasks done Double the delay open Cap it at one hour/);
  assert.match(about, /Subagent Find the other callers. Remembered Invoice retries back off exponentially/);

  /** What the command does with `--print`, from another folder. @param {string} purpose */
  async function tryCommand(purpose) {
    await tab.field("Command").selectOption({ label: purpose });
    const line = await pane(tab).locator(".shell-line code").textContent();
    const env = { ...user.env, PATH: `${path.dirname(setting("EXECUTABLE"))}:${user.env.PATH}` };
    return execFileSync("sh", ["-c", `${line} --print`], { cwd: user.home, env, encoding: "utf8" });
  }
  assert.match(await tryCommand("Resume in Claude Code"), /claude --resume/);
  assert.match(await tryCommand("Continue in Codex"), /Cap it at one hour/);

  await pane(tab).getByRole("link", { name: "Find the other callers." }).click();
  await tab.sees("There are <b>none</b>.");
  await tab.sees("Came from");
  assert.doesNotMatch(await tab.field("Command").innerText(), /Resume/);
});

dashboardTest("sessions are found by title and by what was said, and narrowed", async (tab, user) => {
  const filler = Array.from({ length: 600 }, (_, at) => `Step ${at} of the plan`);
  writeSession(user, { number: 1, title: "Webhook timeouts", said: ["Why is it slow?", "The pool is too small."] });
  writeSession(user, { number: 50, said: ["Tidy the styles", "Done."], cwd: user.repository("code/site") });
  writeSession(user, { number: 99, said: ["Plan the move", ...filler.slice(0, 300), "Mind the zeppelin", ...filler.slice(300)] });
  user.signet(["session", "import", "--yes"]);
  user.signet(["hook", "session-end", "-H", "opencode"], JSON.stringify({ session_id: "o", said: [{ by: "user", text: "Say hello", at: Date.now() }] }));

  /** @type {[() => Promise<unknown>, string][]} */
  const cases = [
    [() => tab.field("Search").fill("webhook"), "Webhook timeouts"],
    [() => tab.field("Search").fill("pool"), "Webhook timeouts"],
    [() => tab.field("Project").selectOption({ label: "~/code/site" }), "Tidy the styles"],
    [() => tab.field("Harness").selectOption("opencode"), "Say hello"],
    [() => tab.field("To").fill("2026-01-01"), "Webhook timeouts"],
  ];
  await tab.open("sessions");
  for (const [narrow, title] of cases) {
    await tab.sees("4 sessions");
    await narrow();
    await tab.sees("1 session");
    assert.deepEqual(await titles(tab), [title], String(narrow));
    await tab.page.goBack();
  }

  await tab.open("sessions?query=zeppelin");
  await tab.follow(/^Plan the move/);
  const found = tab.field("Transcript").getByText("Mind the zeppelin");
  await found.waitFor();
  assert.ok(await tab.isInView(found));
  await tab.follow("Read from the start");
  await tab.sees("Step 0 of the plan");
  for (let page = 1; page < 4; page++) {
    await tab.press("Read on");
    await tab.settled();
  }
  assert.deepEqual([await tab.field("Transcript").getByRole("listitem").count(), await tab.button("Read on").count()], [602, 0]);
});

dashboardTest("a session far down the list opens in view, on a laptop and on a phone", async (tab, user) => {
  for (let number = 0; number < 170; number++) writeSession(user, { number, said: [`Task ${number}.`, "Done."] });
  user.signet(["session", "import", "--yes"]);
  await tab.open("sessions");
  await tab.showAll();
  assert.equal(new Set(await titles(tab)).size, 170);
  await tab.follow(/^Task 30\./);
  assert.ok(await tab.isInView(pane(tab).getByRole("heading", { name: "Task 30." })));

  await tab.page.setViewportSize({ width: 380, height: 700 });
  await tab.follow("← All sessions");
  await tab.follow(/^Task 5\./);
  assert.ok(await tab.isInView(pane(tab).getByRole("heading", { name: "Task 5." })));
  await tab.follow("← All sessions");
  await tab.settled();
  assert.ok(await tab.isInView(tab.page.getByRole("link", { name: /^Task 5\./ })));
});

dashboardTest("a session is erased only after a question", async (tab, user) => {
  writeSession(user, { number: 1, said: ["Keep this one", "Done."] });
  writeSession(user, { number: 2, said: ["Erase this one", "Done."] });
  user.signet(["session", "import", "--yes"]);
  await tab.open("sessions");
  await tab.follow(/^Erase this one/);
  await tab.press("Erase");
  await tab.answer("Cancel");
  assert.equal(user.json(["session", "list"]).length, 2);
  await tab.press("Erase");
  await tab.answer("Erase");
  await tab.isTold(/^Erased s/);
  assert.deepEqual([await titles(tab), tab.address, user.json(["session", "list"]).length], [["Keep this one"], "sessions", 1]);
});
