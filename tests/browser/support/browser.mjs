// Starting Chromium, and a user's dashboard.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import os from "node:os";
import { createInterface } from "node:readline";

import { setting } from "./user.mjs";

export function launchBrowser() {
  /** @type {typeof import("playwright-core")} */
  const { chromium } = createRequire(import.meta.url)(setting("PLAYWRIGHT"));
  return chromium.launch({ executablePath: setting("CHROMIUM"), env: { HOME: os.tmpdir(), PATH: "/usr/bin:/bin" } });
}

/** @param {{project: string, env: Record<string, string>}} user */
export async function startServer(user) {
  const server = spawn(setting("EXECUTABLE"), ["dashboard", "--no-open"], {
    cwd: user.project,
    env: user.env,
    stdio: ["ignore", "pipe", "ignore"],
  });
  const ended = once(server, "exit");
  const [address] = await once(createInterface(server.stdout), "line");
  return { address: String(address), stop: () => (server.kill(), ended) };
}
