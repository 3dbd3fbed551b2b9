// Lists and calls every tool with the official MCP client SDK. `cargo xtask mcp` runs this.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";

const [command, packages] = process.argv.slice(2);
const require = createRequire(packages);
const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = require("@modelcontextprotocol/sdk/client/stdio.js");

const home = mkdtempSync(join(tmpdir(), "signet-"));
const place = { cwd: home, env: { HOME: home, PATH: `${home}:/usr/bin:/bin` } };
const client = new Client({ name: "test", version: "1" });
const called = new Set();

async function call(name, args, expected) {
  const { content, isError } = await client.callTool({ name, arguments: args });
  assert.ok(!isError, content[0].text);
  assert.match(content[0].text, expected);
  called.add(name);
  return content[0].text;
}

try {
  const said = [{ by: "user", text: "Why is billing slow?", at: Date.now() }];
  const input = JSON.stringify({ session_id: "earlier", said });
  execFileSync(command, ["hook", "session-end", "-H", "opencode"], { ...place, input });
  execFileSync(command, ["secret", "put", "TOKEN"], { ...place, input: "not-a-real-token" });
  writeFileSync(join(home, "codex"), "#!/bin/sh\necho Asked: $(cat)\n", { mode: 0o755 });
  execFileSync(command, ["install", "codex", "--yes", "--offline"], { ...place, stdio: "ignore" });
  execFileSync(command, ["agent", "add", "reviewer"], place);
  await client.connect(new StdioClientTransport({ command, args: ["mcp"], ...place }));

  const entities = [{ name: "billing", constraints: ["No floats"] }];
  const { id } = JSON.parse(await call("memory_store", { content: "Amounts are cents", entities }, /stored/));
  await call("memory_search", { query: "amount" }, /Amounts are cents/);
  await call("memory_modify", { id, reason: "clearer", content: "Amounts are whole cents" }, /updated/);
  await call("memory_get", { id }, /whole cents/);
  await call("memory_list", {}, /whole cents/);
  await call("entity_expand", { entity_name: "Billing" }, /No floats/);
  await call("entity_sessions", { entity_name: "Billing" }, /earlier/);
  await call("session_expand", { id: "earlier" }, /user: Why is billing slow/);
  await call("memory_forget", { id, reason: "done" }, /deleted/);
  await call("secret_list", {}, /TOKEN/);
  await call("secret_exec", { command: "echo $T", secrets: { T: "TOKEN" } }, /\[REDACTED\]/);
  await call("agent_dispatch", { agent: "reviewer", task: "Review it" }, /Asked: Review it/);

  const { tools } = await client.listTools();
  assert.deepEqual(new Set(tools.map((tool) => tool.name)), called);
  console.log(`All ${tools.length} tools were listed and called; their schemas take ${JSON.stringify(tools).length} bytes.`);
} finally {
  await client.close();
  rmSync(home, { recursive: true });
}
