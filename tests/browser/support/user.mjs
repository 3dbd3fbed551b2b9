// A user of our own: a scratch home with one repository, and a cleared environment.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

/** One of the variables that `cargo xtask browser` sets. @param {string} name */
export function setting(name) {
  const value = process.env[`SIGNET_TEST_${name}`];
  if (!value) throw new Error("run this with `cargo xtask browser`");
  return value;
}

export class User {
  home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "signet-browser-")));
  project = this.repository("code/app");
  /** @type {Record<string, string>} */
  env = { HOME: this.home, PATH: "/usr/bin:/bin", HOSTNAME: "laptop" };

  /** @param {string} relative */
  path(relative) {
    return path.join(this.home, relative);
  }

  /** @param {string} relative */
  repository(relative) {
    this.write(`${relative}/.git/HEAD`, "ref: refs/heads/main\n");
    for (const folder of ["objects", "refs"]) fs.mkdirSync(this.path(`${relative}/.git/${folder}`));
    return this.path(relative);
  }

  /** @param {string} relative @param {string} text */
  write(relative, text) {
    fs.mkdirSync(path.dirname(this.path(relative)), { recursive: true });
    fs.writeFileSync(this.path(relative), text);
  }

  /** @param {string} relative */
  read(relative) {
    return fs.readFileSync(this.path(relative), "utf8");
  }

  /** @param {string} relative */
  has(relative) {
    return fs.existsSync(this.path(relative));
  }

  /** The standard output of a command that must succeed. @param {string[]} args */
  signet(args, input = "") {
    const options = { cwd: this.project, env: this.env, input, maxBuffer: Infinity };
    return execFileSync(setting("EXECUTABLE"), args, { ...options, encoding: "utf8", stdio: "pipe" });
  }

  /** @param {string[]} args */
  json(args) {
    return JSON.parse(this.signet([...args, "--json"]));
  }

  /** Rows as `signet memory import` takes them. @param {object[]} rows */
  remember(rows) {
    this.signet(["memory", "import", "-"], rows.map((row) => JSON.stringify(row)).join("\n"));
  }

  /** The ids of the live memories, or with `--forgotten` of the others. @type {(...flags: string[]) => string[]} */
  memoryIds(...flags) {
    const memories = this.json(["memory", "list", "--all-projects", "--limit", "1000", ...flags]);
    return memories.map((/** @type {{id: string}} */ memory) => memory.id);
  }

  leave() {
    fs.rmSync(this.home, { recursive: true });
  }
}
