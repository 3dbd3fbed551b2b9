// Every view of a lived-in home, on a laptop and on a phone, light and dark.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";

import { fixTheRetries } from "./support/claude-code.mjs";
import { dashboardTest } from "./support/dashboard.mjs";
import { writeSession } from "./support/history.mjs";

const SIZES = { laptop: { width: 1366, height: 820 }, phone: { width: 380, height: 820 } };
const folder = process.env.SIGNET_TEST_SCREENSHOTS;

/** @param {import("./support/user.mjs").User} user */
async function liveIn(user) {
  const [app, site] = [user.project, user.repository("code/site")];
  user.signet(["install", "claude-code", "codex", "opencode", "--yes", "--offline"]);
  user.write(".agents/SOUL.md", "Calm, exact and candid. Say what you do not know.\nPrefer the small change that can be reviewed.\n");
  user.write(".agents/USER.md", "Works on a billing service in Rust and PostgreSQL.\nWants short answers, and tests with each change.\n");
  user.signet(["agent", "add", "reviewer", "--harness", "codex", "--description", "Reviews diffs before they merge", "--appendix", "Check error handling first."]);
  user.remember([
    { content: "Never force-push to main.", pinned: true, type: "rule" },
    { content: "Releases are cut from main on Tuesdays.", project: app, tags: ["release"], created_at: "2026-03-02T12:00:00Z" },
    { content: "Releases are cut from main on Thursdays, after the payment run.", project: app, who: "codex", type: "decision" },
    { content: "The site's images are resized at build time.", project: site, who: "opencode" },
    { content: "Money is kept in whole cents, never in floats.", project: app, agent: "reviewer", private: true, who: "codex" },
  ]);
  writeSession(user, { number: 1, title: "Webhook timeouts", said: ["Why do webhooks time out?", "The connection pool is too small."] });
  writeSession(user, { number: 2, said: ["Make the pricing table fit on a phone", "It now scrolls."], cwd: site });
  user.signet(["session", "import", "--yes"]);
  await fixTheRetries(user);
  writeSession(user, { number: 3, said: ["Rename the invoice table", "Done."] });
  fs.mkdirSync(user.path("Dropbox/signet"), { recursive: true });
  user.signet(["sync", user.path("Dropbox/signet")]);
}

/** @param {import("./support/dashboard.mjs").Tab} tab @param {string} name */
async function look({ page }, name) {
  for (const [size, viewport] of Object.entries(SIZES)) {
    await page.setViewportSize(viewport);
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${name} on a ${size}`);
    if (!folder) continue;
    for (const colorScheme of /** @type {const} */ (["dark", "light"])) {
      await page.emulateMedia({ colorScheme });
      await page.screenshot({ path: path.join(folder, `${name}-${size}-${colorScheme}.png`) });
    }
  }
  await page.setViewportSize(SIZES.laptop);
}

dashboardTest("no view is wider than its window", async (tab, user) => {
  await liveIn(user);
  const [session] = user.json(["session", "list"]);
  const [memory] = user.memoryIds("--tags", "release");
  const views = {
    briefing: "briefing?section=memory",
    editor: "editor?source=SOUL.md",
    agents: "agents",
    memory: `memory?selected=${memory}`,
    review: "review",
    sessions: "sessions",
    session: `sessions?session=${session.id}`,
    projects: "projects",
    sync: "sync",
    harnesses: "harnesses",
  };
  for (const [name, address] of Object.entries(views)) {
    await tab.open(address);
    await look(tab, name);
  }

  await tab.open("editor?source=USER.md");
  await tab.field("USER.md").fill("Wants short answers.\n");
  user.write(".agents/USER.md", "Wants short answers.\nWorks in Rust.\n");
  await tab.press("Save");
  await tab.isTold("nothing was saved");
  await look(tab, "conflict");
  await tab.press("Discard mine");

  await tab.open("memory");
  await tab.press("Edit", tab.row(memory));
  assert.ok(await tab.isInView(tab.button("Save")));
  await tab.field("Content").fill("Releases are cut from main on Mondays.");
  await look(tab, "memory-form");
  await tab.press("Cancel");
  await look(tab, "question");
});
