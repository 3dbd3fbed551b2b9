// A user of our own for each test: a scratch home, a cleared environment, and the plugins as `signet install` writes them.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { pathToFileURL } from "node:url";

const EXECUTABLE = process.env.SIGNET_TEST_EXECUTABLE;
if (!EXECUTABLE) throw new Error("run these tests with `cargo xtask plugins`");
const SCRATCH = fs.realpathSync(tmpdir());

export const SOUL = "Speak like a lighthouse keeper.";
export const PROFILE = "The door code is under the geranium.";
export const MEMORY = "The staging database listens on port 6543.";

export class User {
  /** Plugins run in this process and pass its environment on, so there is one user at a time. */
  constructor(test) {
    // The name holds what careless quoting breaks on.
    this.root = fs.mkdtempSync(join(SCRATCH, "zoë's $root-"));
    this.home = join(this.root, "home");
    this.project = this.path("code/app");
    this.executable = join(this.root, "bin/signet");
    test.after(() => {
      process.chdir(SCRATCH);
      fs.rmSync(this.root, { recursive: true, maxRetries: 3 });
    });

    this.write("code/app/.git/HEAD", "");
    fs.mkdirSync(dirname(this.executable));
    this.restoreExecutable();
    for (const name of Object.keys(process.env)) delete process.env[name];
    Object.assign(process.env, { HOME: this.home, TMPDIR: this.root, PATH: "/usr/bin:/bin" });
    process.chdir(this.project);

    this.write(".agents/SOUL.md", SOUL);
    this.write(".agents/USER.md", PROFILE);
    this.signet(["remember", "--global", MEMORY]);
  }

  static with(test, harness) {
    const user = new User(test);
    user.signet(["install", harness, "--yes", "--offline"]);
    return user;
  }

  path(relative) {
    return join(this.home, relative);
  }

  read(relative) {
    return fs.readFileSync(this.path(relative), "utf8");
  }

  write(relative, text) {
    fs.mkdirSync(dirname(this.path(relative)), { recursive: true });
    fs.writeFileSync(this.path(relative), text);
  }

  /** The paths of the home's files, relative to it. */
  files() {
    const paths = fs.readdirSync(this.home, { recursive: true });
    return paths.filter((path) => fs.lstatSync(this.path(path)).isFile());
  }

  signet(args, input = "") {
    return execFileSync(this.executable, args, { input, encoding: "utf8", stdio: "pipe" });
  }

  json(args) {
    return JSON.parse(this.signet([...args, "--json"]));
  }

  /** Imports an installed module from a copy of its folder, so that no two loads share a module's variables. */
  load(folder, file) {
    const copy = fs.mkdtempSync(join(this.root, "loaded-"));
    fs.writeFileSync(join(copy, "package.json"), '{"type": "module"}');
    fs.cpSync(this.path(folder), copy, { recursive: true });
    return import(pathToFileURL(join(copy, file)));
  }

  session(key) {
    return this.json(["session", "show", key, "--all-projects"]);
  }

  /** The speech in the store, by the harness's id for each session. */
  captured() {
    const sessions = this.json(["session", "list", "--all-projects"]);
    const speech = (id) => this.session(id).turns.filter(({ kind }) => kind === "user" || kind === "assistant");
    return Object.fromEntries(sessions.map(({ id, key }) => [key, speech(id).map(({ text }) => text)]));
  }

  removeExecutable() {
    fs.rmSync(this.executable);
  }

  restoreExecutable() {
    fs.symlinkSync(EXECUTABLE, this.executable);
  }

  async withBrokenSettings(action) {
    this.write(".agents/agent.yaml", "capture: {enabled: [");
    await action();
    this.write(".agents/agent.yaml", "");
  }

  async withLockedStore(action) {
    const store = new DatabaseSync(this.path(".agents/.signet/signet.db"));
    store.exec("BEGIN IMMEDIATE");
    await action().finally(() => store.close());
  }
}
