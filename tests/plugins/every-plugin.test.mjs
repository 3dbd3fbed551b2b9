// What holds for each host in `hosts`, and that each harness with a JavaScript plugin has one.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { describe, test } from "node:test";

import { BANNER, count, exchanges, roleOf } from "./conversation.mjs";
import { User } from "./user.mjs";

const HOSTS = readdirSync(join(import.meta.dirname, "hosts")).map((file) => basename(file, ".mjs"));
const RECALLED = "Deployments to the kestrel cluster need the canary flag.";
const QUESTION = "Which flag do deployments to the kestrel cluster need?";

const startIn = async (user, harness) => (await import(`./hosts/${harness}.mjs`)).start(user);

test("each harness that gets JavaScript has a stand-in host", (t) => {
  const user = new User(t);
  const { harnesses } = user.json(["doctor"]);
  const scripts = () => user.files().filter((path) => /\.m?[jt]s$/.test(path)).length;
  const scripted = [];
  for (const { id } of harnesses) {
    const before = scripts();
    user.signet(["install", id, "--yes", "--offline"]);
    if (scripts() > before) scripted.push(id);
  }
  assert.deepEqual(HOSTS.toSorted(), scripted.toSorted(), `tests/plugins/hosts needs just these: ${scripted}`);
});

for (const harness of HOSTS) {
  describe(harness, () => {
    test("the briefing arrives once, and changes only after a compaction", async (t) => {
      const user = User.with(t, harness);
      const host = await startIn(user, harness);
      const first = await host.turn("first");
      assert.equal(roleOf(first), "lead");
      assert.equal(count(first.system, BANNER), 1);

      user.write(".agents/SOUL.md", "Speak like a ferry captain.");
      assert.equal((await host.turn("second")).system, first.system);
      await host.compact("Two things were asked.");
      const { system } = await host.turn("third");
      assert.deepEqual([count(system, BANNER), count(system, "ferry captain")], [1, 1]);
      assert.deepEqual(user.captured(), { main: exchanges("first", "second", "third") });
    });

    test("a memory arrives beside the prompt, and only what was said is captured", async (t) => {
      const user = User.with(t, harness);
      const host = await startIn(user, harness);
      await host.turn("first");
      user.signet(["remember", "--global", RECALLED]);
      assert.equal(count((await host.turn(QUESTION)).beside, RECALLED), 1);
      assert.deepEqual(user.captured(), { main: exchanges("first", QUESTION) });
    });

    test("without the executable, a turn goes on with nothing added", async (t) => {
      const user = User.with(t, harness);
      user.removeExecutable();
      const { system, beside, tools = [] } = await (await startIn(user, harness)).turn(QUESTION);
      assert.deepEqual([system.trim(), beside, tools], ["", "", []]);
    });
  });
}

describe("as the first release installed it", () => {
  const archive = join(import.meta.dirname, "../fixtures/format-1/home.tar.gz");

  for (const harness of ["claude-code", "oh-my-pi", "openclaw", "opencode"]) {
    test(`the plugin for ${harness} briefs and captures`, async (t) => {
      const user = new User(t);
      const folders = [".claude/skills", ".config", ".omp", ".openclaw"].map((folder) => `home/${folder}`);
      execFileSync("tar", ["-xzf", archive, "-C", user.root, ...folders]);
      // The files name the folder that they were written in.
      for (const path of user.files().filter((file) => !file.startsWith(".agents"))) {
        user.write(path, user.read(path).replaceAll("/tmp/signet-format-1", () => user.root));
      }

      // The stand-in cannot read the archive's JSON5, of which this is the part that matters.
      const entries = { signet: { hooks: { allowConversationAccess: true } } };
      user.write(".openclaw/openclaw.json", JSON.stringify({ plugins: { entries } }));

      const host = await startIn(user, harness);
      assert.equal(roleOf(await host.turn("first")), "lead");
      await host.turn("second");
      assert.deepEqual(user.captured(), { main: exchanges("first", "second") });
    });
  }
});
