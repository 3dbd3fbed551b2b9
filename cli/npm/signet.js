#!/usr/bin/env node
// The `signet` command of the npm package signet-briefing. It runs the executable that npm chose for this machine.

import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { constants } from "node:os";

const isWindows = process.platform === "win32";
const nativePackage = `signet-briefing-${process.platform}-${process.arch}`;

/**
 * @param {string} message
 * @param {string} hint
 * @returns {never}
 */
function fail(message, hint) {
  process.stderr.write(`error: ${message}\nhint: ${hint}\n`);
  process.exit(1);
}

function findExecutable() {
  try {
    return createRequire(import.meta.url).resolve(`${nativePackage}/bin/signet${isWindows ? ".exe" : ""}`);
  } catch {
    return fail(
      `the package \`${nativePackage}\`, which holds Signet's executable, is not installed`,
      "install again without `--omit=optional`; if there is no such package, build Signet with Cargo",
    );
  }
}

const executable = findExecutable();
const child = spawn(executable, process.argv.slice(2), { stdio: "inherit" });

// Signet decides how to stop. The Windows console tells it directly, and `kill` there would leave it no choice.
for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"])) {
  process.on(signal, () => isWindows || child.kill(signal));
}
child.on("error", (error) => fail(`cannot run \`${executable}\`: ${error.message}`, "build Signet with Cargo"));
child.on("exit", (code, signal) => process.exit(signal ? 128 + constants.signals[signal] : code));
