// Signet's hooks module, which has no cap on size. `signet install` writes this file, so edits are lost.

/** @type {string[]} */
const SESSION_START = [/* filled in at install */];

/**
 * @typedef {object} Claude
 * @property {{set: (name: string, value: string) => Promise<void>}} env
 * @property {Record<"id" | "cwd" | "model", () => Promise<string>>} session
 * @property {{run: (argv: string[], options: object) => Promise<{stdout: string}>}} process
 *
 * @typedef {{blocks: {name: string, text: string}[]}} Context
 * @typedef {{session_id: string}} Start
 * @typedef {($: Claude, event: Start, next: (event: Start) => Promise<Context>) => Promise<Context>} Handler
 */

/** @param {(event: string, handler: Handler) => void} on */
export const register = (on) => {
  // Tells the command hook, which runs next, that it need not stand in.
  on("classic.SessionStart", async ($, event, next) => {
    await $.env.set("SIGNET_MODULE_SESSION", event.session_id);
    return next(event);
  });

  on("prompt.context", async ($, event, next) => {
    const context = await next(event);
    try {
      const stdin = JSON.stringify({
        from_module: true,
        session_id: await $.session.id(),
        cwd: await $.session.cwd(),
        model: await $.session.model(),
      });
      const { stdout } = await $.process.run(SESSION_START, { stdin, timeoutMs: 10_000 });
      const text = JSON.parse(stdout).hookSpecificOutput.additionalContext;
      return { ...context, blocks: [...context.blocks, { name: "signet", text }] };
    } catch {
      return context;
    }
  });
};
