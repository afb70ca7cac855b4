import { PATIENCE_MS, VIEWPORT, expect, test } from "./workbench";

test("a run is played: read, mention, compact, read", async ({ code }) => {
  await code.open({
    "AGENTS.md": "Project rules\n",
    ".coddy/rules/go.mdc": "---\nglobs: '**/*.go'\nalwaysApply: false\n---\nWrap every error.\n",
    ".coddy/rules/runbook.mdc": "---\nalwaysApply: false\n---\nDrain the queue first.\n",
    "app.go": "package app\n",
    "other.go": "package app\n",
  });
  await code.selectAgent("Coddy");
  await expect(code.panel.getByRole("button", { name: /^Coddy/, pressed: true })).toBeVisible();
  await expect(code.panel.getByText("Simulation")).toBeVisible();
  const used = code.panel.locator(".legend .summary");
  const atLaunch = (await used.textContent())!;

  await code.openFile("app.go");
  await expect(code.steps.nth(1)).toContainText(/app\.go.*\+ \.coddy\/rules\/go\.mdc/);
  await expect(used).not.toHaveText(atLaunch);
  await code.openFile("other.go");
  await expect(code.steps.nth(2)).toHaveText("other.go");

  const message = code.panel.getByLabel("Message");
  await message.pressSequentially("follow @run");
  await expect(code.panel.getByRole("option")).toHaveText(["runbook", ".coddy/rules/runbook.mdc"]);
  await code.panel.getByRole("option", { name: "runbook", exact: true }).click();
  await expect(message).toHaveValue("follow @runbook ");
  await message.press("Enter");
  await expect(code.steps.nth(3)).toContainText(/follow @runbook.*\+ \.coddy\/rules\/runbook\.mdc/);
  // The tree stays about the active file.
  await expect(code.rows).toHaveText([/At launch/, /AGENTS\.md/, /With this file/, /go\.mdc/, /Waiting/, /Subagents/]);

  await code.panel.getByRole("button", { name: "Compact" }).click();
  await expect(code.steps.nth(4)).toContainText("Compacted");
  await expect(used).toHaveText(atLaunch);

  await code.openFile("app.go");
  await expect(code.steps.nth(5)).toContainText("+ .coddy/rules/go.mdc");
  // At its default height, the view has room for the whole of a short run.
  for (const step of [code.steps.first(), code.steps.last()]) await expect(step).toBeInViewport({ ratio: 0.9 });

  await test.step("a step expands to its text, and is replayed when the rule changes", async () => {
    await code.steps.nth(5).getByRole("button", { expanded: false }).and(code.panel.locator(".heading")).click();
    await expect(code.panel.getByLabel("Text delivered")).toContainText("Wrap every error.");
    code.write({ ".coddy/rules/go.mdc": "---\nglobs: '**/*.go'\nalwaysApply: false\n---\nNever panic.\n" });
    await expect(code.panel.getByLabel("Text delivered")).toContainText("Never panic.");
  });

  await code.panel.getByRole("button", { name: "New run" }).click();
  await expect(code.steps).toHaveCount(1);
});

test("on a laptop the ring, the chip, five steps, six rules and the guardrails show at once", async ({
  code,
  page,
}) => {
  const folders = ["cart", "tax", "stock", "mail", "auth"].map(
    (name) => `acme-platform-checkout-main/services/${name}`,
  );
  const rule = "Be brief.\n";
  const signs = ["GEMINI.md", ".cursorrules", ".github/copilot-instructions.md", ".coddy/rules/a.md"];
  await code.open({
    ...Object.fromEntries([...signs, "AGENTS.md", "CLAUDE.md"].map((name) => [name, rule])),
    ...Object.fromEntries(folders.map((folder) => [`${folder}/CLAUDE.md`, rule])),
    ...Object.fromEntries(folders.map((folder) => [`${folder}/a.py`, ""])),
    "opencode.json": "{}",
  });
  await page.setViewportSize({ width: 1366, height: 680 });
  await code.selectAgent("Claude Code");
  for (const folder of folders) await code.say(`Fix @${folder}/a.py`);
  await expect(code.steps).toHaveCount(6);
  await expect(code.steps.last()).toContainText(/auth\/CLAUDE\.md≈\d+ tokens/);
  await code.row("Waiting").click();
  await expect(code.row(`${folders[0]}/CLAUDE.md`)).toContainText("CLAUDE.md…/services/cart");

  for (const width of [200, 300]) {
    await code.resizeSidebar(width);
    const parts = code.panel.locator(".strip button:visible, .ring, .step .heading, .composer, .guardrails");
    // The strip's buttons are counted afresh, since some give way a moment after the resize.
    await expect(async () => {
      for (const part of await parts.all()) await expect(part).toBeInViewport({ ratio: 0.98, timeout: 3000 });
    }).toPass({ timeout: PATIENCE_MS });
    await expect(code.panel.locator(".strip")).toHaveCSS("height", "22px");
    await expect(code.panel.getByRole("button", { name: /^Select another agent: \d+ more/ })).toBeVisible();
    await expect(code.rows.filter({ hasText: "CLAUDE.md" }).nth(5)).toBeInViewport({ ratio: 0.98 });
  }
  await expect(code.steps.last().locator(".arrival .left-out").first()).toHaveText("acme-platform-checkout-main/");
  await expect(code.steps.nth(1).locator(".lead")).toHaveCSS("font-size", "0px");
  await code.row("Waiting").click();
  await page.setViewportSize(VIEWPORT);
});
