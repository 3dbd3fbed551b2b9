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

/** @type {(result: {stdout: string}) => string | undefined} */
const briefingIn = ({ stdout }) => JSON.parse(stdout).hookSpecificOutput.additionalContext;

/** @param {(event: string, handler: Handler) => void} on */
export const register = (on) => {
  // Tells the command hook, which runs next, that it need not stand in.
  on("classic.SessionStart", async ($, event, next) => {
    await $.env.set("SIGNET_MODULE_SESSION", event.session_id);
    return next(event);
  });

  /** @type {Map<string, Promise<string | undefined>>} Claude Code asks twice at once, and one run serves both. */
  const running = new Map();

  on("prompt.context", async ($, event, next) => {
    const brief = async () => {
      const [session_id, cwd, model] = await Promise.all([$.session.id(), $.session.cwd(), $.session.model()]);
      const stdin = JSON.stringify({ from_module: true, session_id, cwd, model });
      if (!running.has(stdin)) {
        const run = $.process.run(SESSION_START, { stdin, timeoutMs: 10_000 }).finally(() => running.delete(stdin));
        running.set(stdin, run.then(briefingIn));
      }
      return running.get(stdin);
    };
    const [context, text] = await Promise.all([next(event), brief().catch(() => undefined)]);
    return text ? { ...context, blocks: [...context.blocks, { name: "signet", text }] } : context;
  });
};
