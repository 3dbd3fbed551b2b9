// Finding memories, and paging through them.

import assert from "node:assert/strict";

import { dashboardTest } from "./support/dashboard.mjs";
import { numberedMemories } from "./support/history.mjs";

dashboardTest("each filter narrows the list, and the count follows", async (tab, user) => {
  const site = user.repository("code/site");
  user.remember([
    { id: "a", content: "Deploys go out on Tuesdays", project: user.project, type: "decision", created_at: "2026-01-10T12:00:00Z" },
    { id: "b", content: "The site deploys on each merge", project: site, who: "codex", tags: ["ci"], created_at: "2026-02-10T12:00:00Z" },
    { id: "c", content: "Never force-push", pinned: true, created_at: "2026-03-10T12:00:00Z" },
    { id: "d", content: "Deploys go out on Mondays", forgotten_at: "2026-01-10T12:00:00Z" },
  ]);
  /** @type {[() => Promise<unknown>, string, string[]][]} */
  const cases = [
    [() => tab.field("Project").selectOption({ label: "~/code/site" }), "1 memory", ["b"]],
    [() => tab.field("Project").selectOption("global"), "1 memory", ["c"]],
    [() => tab.field("Type").selectOption("decision"), "1 memory", ["a"]],
    [() => tab.field("Origin").selectOption("codex"), "1 memory", ["b"]],
    [() => tab.field("Tags").fill("ci"), "1 memory", ["b"]],
    [() => tab.field("From").fill("2026-02-01"), "2 memories", ["b", "c"]],
    [() => tab.field("To").fill("2026-01-10"), "1 memory", ["a"]],
    [() => tab.field("Pinned").check(), "1 memory", ["c"]],
    [() => tab.field("Forgotten").check(), "1 memory", ["d"]],
    [() => tab.field("Search").fill("deploys"), "2 memories", ["a", "b"]],
    [() => tab.field("Search").fill("d"), "1 memory", ["d"]],
  ];
  await tab.open("memory");
  for (const [narrow, count, ids] of cases) {
    await tab.sees("3 memories");
    await narrow();
    await tab.sees(count);
    assert.deepEqual((await tab.memoryIds()).toSorted(), ids, String(narrow));
    await tab.page.goBack();
  }
  await tab.open("memory?forgotten=yes&query=mondays+deploys");
  assert.deepEqual(await tab.memoryIds(), ["d"]);
});

dashboardTest("a row shows its id, origin and private mark, and its text stays text", async (tab, user) => {
  const markup = `<script>document.title = "ran"</script><img src=x onerror="document.title = 'ran'">`;
  user.remember([{ id: "a", content: markup, who: "codex", agent: "reviewer", private: true }]);
  await tab.open("memory");
  assert.equal(await tab.row("a").locator(".prose").textContent(), markup);
  assert.match(String(await tab.row("a").textContent()), /private to reviewer.*by Codex/);
  assert.deepEqual([await tab.page.title(), await tab.page.locator("main script, main img").count()], ["Memory · Signet", 0]);
});

dashboardTest("no row is skipped when five are forgotten before Show more", async (tab, user) => {
  user.remember(numberedMemories(120));
  const all = user.memoryIds();
  await tab.open("memory");
  for (const id of all.slice(0, 5)) {
    await tab.press("Forget", tab.row(id));
    await tab.isTold(`Forgot ${id}.`);
  }
  await tab.sees("115 memories");
  await tab.showAll();
  assert.deepEqual(await tab.memoryIds(), all);
});

dashboardTest("paging through a search of 400 long memories shows each once", async (tab, user) => {
  user.remember(numberedMemories(400, (number) => ({ content: `Backoff ${number}. ${"Some more words. ".repeat(40 + ((number * 37) % 200))}` })));
  await tab.open("memory?query=backoff");
  await tab.sees("400 memories");
  await tab.press("Forget", tab.page.locator(".memory").first());
  await tab.sees("399 memories");
  await tab.showAll();
  assert.deepEqual((await tab.memoryIds()).toSorted(), numberedMemories(400).map(({ id }) => id).toSorted());
});

dashboardTest("a memory of 96,000 characters is a short row that can be expanded", async (tab, user) => {
  const content = "A line of text.\n".repeat(6000).trim();
  user.remember([{ id: "long", content }]);
  await tab.open("memory");
  const height = async () => Number((await tab.row("long").boundingBox())?.height);
  assert.ok((await height()) < 300);
  await tab.press("Show all 95,999 characters");
  assert.equal(await tab.row("long").locator(".prose").textContent(), content);
  assert.ok((await height()) < 650);
  await tab.press("Show less");
  assert.ok((await height()) < 300);
});

dashboardTest("a slow answer to an earlier search does not replace a later one", async (tab, user) => {
  user.remember([{ id: "a", content: "Apples" }, { id: "b", content: "Bananas" }]);
  await tab.open("memory");
  const { promise: isLateEnough, resolve } = Promise.withResolvers();
  await tab.page.route("**/api/memories/list", async (route) => {
    if (route.request().postDataJSON().query === "apples") await isLateEnough;
    await route.continue();
  });
  await Promise.all([tab.page.waitForRequest("**/api/memories/list"), tab.field("Search").fill("apples")]);
  await tab.field("Search").fill("bananas");
  await tab.sees("1 memory");
  resolve(undefined);
  await tab.settled();
  assert.deepEqual(await tab.memoryIds(), ["b"]);
});
