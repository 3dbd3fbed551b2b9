// How long the page takes to answer a person. `cargo xtask bench --only page` prepares the home.

import { launchBrowser, startServer } from "./support/browser.mjs";
import { setting } from "./support/user.mjs";

const RUNS = 5;
const server = await startServer({ project: setting("PROJECT"), env: { HOME: setting("HOME") } });
const browser = await launchBrowser();
const page = await browser.newPage({ viewport: { width: 1366, height: 820 } });
page.setDefaultTimeout(120_000);

/**
 * Runs in the page: clicks or types, and gives the time until all answers have been painted.
 * @param {{selector: string, text?: string}} step
 */
async function perform({ selector, text }) {
  const frame = () => new Promise(requestAnimationFrame);
  const target = document.querySelector(selector);
  if (!(target instanceof HTMLElement)) return null;
  const [started, address] = [performance.now(), location.hash];
  if (target instanceof HTMLInputElement && text) {
    target.value = text;
    target.dispatchEvent(new Event("input"));
  } else {
    target.click();
  }
  let [lastFrame, longestFrame] = [started, 0];
  const isBusy = () => document.querySelector("body.waiting, [aria-busy], [inert]") || (text && location.hash === address);
  for (let calmFrames = 0; calmFrames < 2; calmFrames = isBusy() ? 0 : calmFrames + 1) {
    await frame();
    [lastFrame, longestFrame] = [performance.now(), Math.max(longestFrame, performance.now() - lastFrame)];
  }
  return { time: lastFrame - started, longestFrame };
}

/** @param {string} view */
const open = (view) => ({ selector: `header a[href="#${view}"]` });
const MORE = { selector: ".paged > button:not([hidden])" };

/** Prints a row, unless the store is too small for the step. @type {(name: string, steps: {selector: string, text?: string}[], runs?: number) => Promise<void>} */
async function time(name, steps, runs = RUNS) {
  const samples = [];
  for (let run = 0; run < runs; run++) {
    await page.evaluate(perform, open("agents"));
    let sample;
    for (const step of steps) sample = await page.evaluate(perform, step);
    if (!sample) return;
    samples.push(sample);
  }
  /** @param {number[]} values */
  const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1].toFixed(0);
  console.log(`| ${name} | ${median(samples.map((it) => it.time))} | ${median(samples.map((it) => it.longestFrame))} |`);
}

try {
  await page.goto(server.address);
  await page.getByRole("heading", { level: 1 }).waitFor();
  console.log("| In Chromium | Median ms | Longest frame ms |\n|---|---|---|");
  for (const view of ["briefing", "editor", "memory", "sessions", "projects", "sync", "harnesses"]) await time(`open ${view}`, [open(view)]);
  await time("open review", [open("review")], 1);
  for (const view of ["memory", "sessions"]) {
    await time(`search ${view}, with the pause after typing`, [open(view), { selector: "[type=search]", text: "retry queue timeout" }]);
    await time(`show more ${view}`, [open(view), MORE]);
    await time(`show more ${view}, to 1,000 rows`, [open(view), ...Array(19).fill(MORE)], 1);
  }
  await time("select 1,000 memories", [open("memory"), ...Array(19).fill(MORE), { selector: ".toolbar input" }], 1);
  await time("forget a memory", [open("memory"), { selector: ".memory .actions button:last-child" }]);
  await time("read a session", [open("sessions"), { selector: ".session-list a" }]);
} finally {
  await browser.close();
  await server.stop();
}
