// A test with a user, a server and a tab of its own, and what a person does in that tab.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { launchBrowser, startServer } from "./browser.mjs";
import { User } from "./user.mjs";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {import("playwright-core").Locator} Locator */

const LAPTOP = { width: 1366, height: 650 };
const browser = await launchBrowser();
after(() => browser.close());

export class Tab {
  /** @param {Page} page @param {Awaited<ReturnType<typeof startServer>>} server */
  constructor(page, server) {
    this.page = page;
    this.server = server;
  }

  /** Loads the page at an address such as `memory?query=deploy`. @param {string} address */
  async open(address) {
    await this.page.goto(`${this.server.address}#${address}`);
    await this.page.getByRole("heading", { level: 1 }).waitFor();
    await this.settled();
  }

  /** Waits until the server has answered all that it has been asked. */
  async settled() {
    await this.page.waitForFunction(() => !document.querySelector("body.waiting, [aria-busy], [inert]"));
  }

  get address() {
    return new URL(this.page.url()).hash.slice(1);
  }

  /** @param {string} name @param {Page | Locator} within */
  button(name, within = this.page) {
    return within.getByRole("button", { name, exact: true });
  }

  /** @param {string} name @param {Page | Locator} [within] */
  press(name, within) {
    return this.button(name, within).click();
  }

  /** @param {string | RegExp} name */
  follow(name) {
    return this.page.getByRole("link", { name, exact: true }).click();
  }

  /** @param {string} label */
  field(label) {
    return this.page.getByLabel(label, { exact: true });
  }

  /** @param {string | RegExp} text */
  sees(text) {
    return this.page.getByText(text).filter({ visible: true }).first().waitFor();
  }

  /** Waits for the message that says this, and gives it. @param {string | RegExp} text */
  async isTold(text) {
    const message = this.page.getByRole("status").filter({ hasText: text });
    await message.waitFor();
    return message;
  }

  /** Answers the open question. @param {string} answer */
  async answer(answer) {
    await this.press(answer, this.page.getByRole("dialog"));
    await this.page.locator("dialog").waitFor({ state: "detached" });
  }

  /** The row of the memory with this id. @param {string} id */
  row(id) {
    return this.page.locator(".memory", { has: this.page.getByText(id, { exact: true }) });
  }

  /** The ids of the memories on show. */
  memoryIds() {
    return this.page.locator(".memory .about > code").allTextContents();
  }

  /** Presses "Show more" for as long as it is there. */
  async showAll() {
    while (await this.button("Show more").isVisible()) {
      await this.press("Show more");
      await this.settled();
    }
  }

  /** Holds back the answers to a call, as a slow server would, until `release`. @param {string} call */
  async delay(call) {
    const { promise: released, resolve } = Promise.withResolvers();
    await this.page.route(`**/api/${call}`, async (route) => {
      await released;
      await route.continue();
    });
    return { release: () => resolve(undefined) };
  }

  /** Whether all of it can be seen without scrolling. @param {Locator} locator */
  async isInView(locator) {
    const [box, window] = [await locator.boundingBox(), this.page.viewportSize()];
    return Boolean(box && window && box.y >= 0 && box.y + box.height <= window.height);
  }
}

/**
 * Whatever it asserts, the test fails if the page throws, breaks its security policy or asks another host for anything.
 * @param {string} name
 * @param {(tab: Tab, user: User) => Promise<void>} run
 */
export function dashboardTest(name, run) {
  test(name, async (context) => {
    const user = new User();
    const server = await startServer(user);
    const window = await browser.newContext({ viewport: LAPTOP });
    context.after(async () => {
      await window.close();
      await server.stop();
      user.leave();
    });
    window.setDefaultTimeout(30_000);

    /** @type {string[]} */
    const complaints = [];
    const isOurs = (/** @type {string} */ url) => url.startsWith("data:") || new URL(url).host === new URL(server.address).host;
    window.on("weberror", (error) => complaints.push(error.error().message));
    window.on("console", (line) => /Content.Security|Trusted/.test(line.text()) && complaints.push(line.text()));
    window.on("request", (request) => isOurs(request.url()) || complaints.push(request.url()));
    await run(new Tab(await window.newPage(), server), user);
    assert.deepEqual(complaints, []);
  });
}
