// The dashboard in a real browser. `cargo xtask browser` gives the arguments.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { after, afterEach, before, test } from "node:test";

const [executable, executablePath, playwright, screenshots] = process.argv.slice(2);
const { chromium } = createRequire(import.meta.url)(playwright);

const home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "signet-browser-")));
const options = { cwd: path.join(home, "code/app"), env: { HOME: home, PATH: "/usr/bin:/bin" } };
const signet = (args, input = "") => execFileSync(executable, args, { ...options, input, encoding: "utf8", stdio: "pipe" });
const inWorkspace = (name) => path.join(home, ".agents", name);
const read = (name) => fs.readFileSync(inWorkspace(name), "utf8");
function write(name, text) {
  fs.mkdirSync(path.dirname(inWorkspace(name)), { recursive: true });
  fs.writeFileSync(inWorkspace(name), text);
}

const MARKUP = '<script>document.title = "ran"</script><img src=x onerror="document.title = \'ran\'">';
const CONFIG = "# Settings for every harness\nprompt:\n  persona: Be exact. # one line\n  variables: {team: payments}\n";
let server, browser, page;
const complaints = [];

const press = (name) => page.getByRole("button", { name, exact: true }).first().click();
const sees = (text) => page.getByText(text).first().waitFor();
async function open(view) {
  await page.getByRole("link", { name: view }).click();
  await page.getByRole("heading", { name: view, level: 1 }).waitFor();
}

before(async () => {
  fs.mkdirSync(options.cwd, { recursive: true });
  signet(["install", "claude-code", "codex", "opencode", "--offline"]);
  server = spawn(executable, ["dashboard", "--no-open"], { ...options, stdio: ["ignore", "pipe", "ignore"] });
  const [address] = await once(createInterface(server.stdout), "line");
  browser = await chromium.launch({ executablePath, env: options.env });
  page = await browser.newPage({ viewport: { width: 1280, height: 860 } });
  page.setDefaultTimeout(20_000);
  page.on("dialog", (dialog) => dialog.accept());
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("console", (line) => /Content.Security|Trusted/.test(line.text()) && complaints.push(line.text()));
  page.on("request", (request) => new URL(request.url()).host === new URL(address).host || complaints.push(request.url()));
  await page.goto(address);
});

afterEach(() => assert.deepEqual(complaints.splice(0), []));

after(async () => {
  await browser?.close();
  server?.kill();
  fs.rmSync(home, { recursive: true });
});

test("empty views say what to do", async () => {
  await open("Agents");
  await sees("No agents yet");
  await open("Memory");
  await sees("No memories yet");
  await press("Sessions");
  await sees("No sessions yet");
  assert.ok(!page.url().includes("token"));
});

test("the briefing is the text of signet prompt", async () => {
  write("SOUL.md", "Calm, exact and candid. Say what you do not know.\nPrefer the small change that can be reviewed.\n");
  write("USER.md", "Works on a billing service in Rust and PostgreSQL.\nWants short answers, and tests with each change.\n");
  write("agent.yaml", CONFIG);
  await open("Briefing");
  await sees("Wants short answers");
  await page.getByLabel("Role").selectOption("guest");
  await sees("People other than your owner");
  const undated = (text) => text.replace(/This session started.*\n?/, "");
  assert.equal(undated(await page.getByLabel("Briefing text").textContent()), undated(signet(["prompt", "--role", "guest"])));
});

test("a persona is previewed, checked and saved with the comments kept", async () => {
  await open("Editor");
  await press("Persona");
  await page.getByRole("textbox", { name: "Persona" }).fill("You work for {{taem}}.");
  await sees("did you mean");
  await press("Save");
  await sees("nothing was saved");
  await page.getByRole("textbox", { name: "Persona" }).fill("You work for {{team}}: be brief.");
  await sees("You work for payments: be brief.");
  assert.equal(read("agent.yaml"), CONFIG);
  await page.keyboard.press("Control+s");
  await sees("Saved.");
  assert.match(signet(["prompt"]), /You work for payments: be brief\./);
  assert.equal(read("agent.yaml"), CONFIG.replace("Be exact.", '"You work for {{team}}: be brief."'));
});

test("the system prompt can be replaced and put back", async () => {
  await press("System prompt");
  await page.getByRole("textbox", { name: "System prompt" }).fill("Mine alone.");
  await press("Save");
  await sees("Saved.");
  assert.match(signet(["prompt"]), /^Mine alone\./);
  await press("Use the built-in prompt");
  await press("Save");
  await sees("Saved.");
  assert.ok(!fs.existsSync(inWorkspace("prompts/system.md")));
});

test("a stale save is refused", async () => {
  await press("IDENTITY.md");
  await page.getByRole("textbox", { name: "IDENTITY.md" }).fill("From the page.");
  write("IDENTITY.md", "A pair programmer for the payments team.\n");
  await press("Save");
  await sees("has changed since it was loaded");
  assert.equal(read("IDENTITY.md"), "A pair programmer for the payments team.\n");
});

test("an agent is created, and its appendix reaches the next dispatch", async () => {
  write("skills/review/SKILL.md", "---\nname: review\n---\nReview the branch {{branch}}, and list what must change.\n");
  await open("Agents");
  await page.getByLabel("Name").fill("reviewer");
  await page.getByLabel("Harness").selectOption("codex");
  await page.getByLabel("Description").fill("Reviews diffs before they merge");
  await page.keyboard.press("Enter");
  await sees("Saved.");
  await page.getByLabel("Appendix").fill("Check {{error}} handling first.");
  await page.getByLabel("For", { exact: true }).selectOption("review");
  await sees("Review the branch ‹branch›");
  const saved = page.waitForResponse("**/agents/save");
  await press("Save");
  await saved;
  const prompt = signet(["dispatch", "--agent", "reviewer", "--task", "Look.", "--print"]);
  assert.equal(prompt, "Look.\n\n## Agent-specific guidance\n\nCheck {{error}} handling first.\n");
});

test("a memory stays text, and can be pinned, edited and forgotten", async () => {
  signet(["remember", "Invoices are retried with exponential backoff, at most five times.", "--tags", "billing"]);
  signet(["remember", "Never force-push to main.", "--global", "--critical"]);
  signet(["remember", MARKUP]);
  await open("Memory");
  await page.getByLabel("Search").fill("onerror");
  await page.getByText("exponential backoff").waitFor({ state: "detached" });
  await page.waitForFunction(() => document.querySelectorAll("li").length === 1);
  assert.equal(await page.locator("li .prose").textContent(), MARKUP);
  assert.deepEqual([await page.title(), await page.locator("main script, main img").count()], ["Signet", 0]);

  await press("Pin");
  await press("Unpin");
  await press("Edit");
  await page.getByLabel("Content").fill("Plain again.");
  await press("Save");
  await page.locator("li .prose", { hasText: "Plain again." }).waitFor();
  assert.match(signet(["recall", "plain"]), /Plain again\./);
  await press("Forget");
  await sees("Undo");
  assert.equal(signet(["recall", "plain", "--json"]).trim(), "[]");
});

test("a session's transcript can be read, and doctor's findings are shown", async () => {
  const said = [
    { by: "user", text: "Why do failed invoices retry so often?", at: Date.now() },
    { by: "assistant", text: "The delay was fixed at one second. It now doubles <b>each</b> time.", at: Date.now() + 1 },
  ];
  signet(["hook", "session-start", "-H", "opencode"], JSON.stringify({ session_id: "one" }));
  signet(["hook", "session-end", "-H", "opencode"], JSON.stringify({ session_id: "one", said }));
  await press("Sessions");
  await page.getByRole("button", { name: /retry so often/ }).click();
  await page.getByLabel("Transcript").getByText("doubles <b>each</b> time").waitFor();
  await open("Harnesses");
  await sees("signet install codex --yes");
});

test("no view is wider than a narrow window", async () => {
  const looks = [["narrow", 380, "light"], ["dark", 1280, "dark"], ["light", 1280, "light"]];
  for (const [look, width, colorScheme] of screenshots ? looks : looks.slice(0, 1)) {
    await page.setViewportSize({ width, height: 860 });
    await page.emulateMedia({ colorScheme });
    const check = async (view, loaded) => {
      await sees(loaded);
      if (view === "briefing") await page.getByRole("button", { name: /^memory/ }).click();
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), view);
      if (screenshots) await page.screenshot({ path: path.join(screenshots, `${view}-${look}.png`) });
    };
    const views = { Briefing: "Sections", Editor: "<signet-soul>", Agents: "‹the task›", Harnesses: "Findings", Memory: "Never force" };
    for (const [view, loaded] of Object.entries(views)) {
      await open(view);
      await check(view.toLowerCase(), loaded);
    }
    await press("Sessions");
    await page.getByRole("button", { name: /retry so often/ }).click();
    await check("sessions", "Transcript");
  }
});
