import fs from "node:fs";
import type { Page } from "@playwright/test";
import { expect, test } from "./workbench";

const RULE = ".claude/rules/css.md";
const PAIR = { "AGENTS.md": "# Rules\n\nBe kind.\n", "CLAUDE.md": "@AGENTS.md\n", "web/site.css": "a {}\n" };

/** Picks a quick fix at the cursor. */
async function quickFix(page: Page, title: RegExp): Promise<void> {
  const option = page.locator(".action-widget .monaco-list-row").filter({ hasText: title });
  await expect(async () => {
    await page.keyboard.press("Escape");
    await page.keyboard.press("ControlOrMeta+.");
    await expect(option).toBeVisible({ timeout: 3000 });
  }).toPass();
  // The menu ignores the pointer until it has moved.
  await option.hover({ force: true });
  await option.click({ force: true });
}

test("the matrix and the CodeLens show who receives a rule", async ({ code, page }) => {
  const hostile = ".claude/rules/<img src=x>.md";
  await code.open({ ...PAIR, [RULE]: '---\npaths: ["**/*.css"]\n---\nUse rem.\n', [hostile]: "Be brief.\n" });
  await code.openFile("web/site.css");
  await code.command("Rulescope: Compare Agents");
  const tab = code.webview(':not([src*="purpose=webviewView"])');
  const cells = (label: string) => tab.getByRole("row").filter({ hasText: label }).getByRole("gridcell");

  await test.step("the matrix is about the active file, and is live", async () => {
    await tab.getByRole("checkbox", { name: "Only agents in use" }).click();
    await expect(tab.locator("th[scope=col]")).toHaveText([/Claude Code.*recorded/, /Codex.*recorded/]);
    await expect(cells(RULE)).toHaveText([/On touch.*≈\d/, "–"]);
    await expect(cells(hostile)).toHaveText([/At launch/, "–"]);
    code.write({ "AGENTS.override.md": "Mine.\n" });
    await expect(cells("AGENTS.md")).toHaveText([/At launch/, "–"]);
  });

  await test.step("the keyboard reaches a reason, and opens the file", async () => {
    await cells(RULE).first().click();
    await page.keyboard.press("ArrowRight");
    await expect(tab.getByRole("region", { name: "Reasons" })).toContainText("Codex does not read this folder.");
    await page.keyboard.press("Enter");
    await expect(code.editor(RULE)).toBeVisible();
  });

  await test.step("the CodeLens leads to the files", async () => {
    const lens = code.editor(RULE).locator(".codelens-decoration");
    await expect(lens).toContainText(/With.1.file:.Claude.Code.*tokens.*Never:.Codex/);
    await lens.getByText(/With.1.file/).click();
    await expect(page.getByPlaceholder(`Who receives ${RULE}?`)).toBeVisible();
    await code.pick("Claude Code");
    await expect(page.getByPlaceholder(`Claude Code receives ${RULE} with 1 file`)).toBeVisible();
    await code.pick("web/site.css");
    await expect(code.editor("web/site.css")).toBeVisible();
  });
});

test("a finding links to its entry, and a quick fix is applied and undone", async ({ code, page }) => {
  await code.open({ "CLAUDE.md": "Be kind.\n", "a.css": "", [RULE]: "---\r\nglobs: '*.css'\r\n---\r\nUse rem.\r\n" });
  await code.command("Problems: Focus on Problems View");
  const problem = (name: string) => page.locator(".markers-panel .monaco-list-row").filter({ hasText: name });

  await test.step("the link", async () => {
    await problem("scope-ignored").getByText("scope-ignored").click();
    await expect(code.editor("checks.md")).toContainText(/###.scope-ignored/);
  });

  await test.step("a change to one file", async () => {
    await code.openFile(RULE);
    await page.keyboard.press("ControlOrMeta+Home");
    await page.keyboard.press("ArrowDown");
    await quickFix(page, /Write.*paths/);
    await expect(code.editor(RULE)).toContainText(/paths:.*"\*\.css"/);
    await expect(problem("scope-ignored")).toHaveCount(0);
    await page.keyboard.press("ControlOrMeta+Z");
    await expect(code.editor(RULE)).toContainText(/globs:.'\*\.css'/);
    await expect(problem("scope-ignored")).toHaveCount(1);
  });

  await test.step("a move that leaves a pointer", async () => {
    const onDisk = () => ["AGENTS.md", "CLAUDE.md"].map((name) => code.path(name)).map(textOf);
    await code.openFile("CLAUDE.md");
    await quickFix(page, /leave a pointer/);
    await expect.poll(() => onDisk()[0]).toBeDefined();
    await expect(code.editor("CLAUDE.md")).toContainText("@AGENTS.md");
    // VS Code asks before it undoes a change to several files.
    const confirm = page.getByRole("dialog").getByRole("button", { name: /^(Undo in \d Files|Yes)/ });
    await page.addLocatorHandler(confirm, () => confirm.click(), { noWaitAfter: true });
    await page.keyboard.press("ControlOrMeta+Z");
    await expect(code.editor("CLAUDE.md")).toContainText(/Be.kind/);
    await expect(problem("no-agents")).toHaveCount(1);
    await expect.poll(onDisk).toEqual([undefined, "Be kind.\n"]);
  });
});

function textOf(file: string): string | undefined {
  return fs.existsSync(file) ? fs.readFileSync(file, "utf8") : undefined;
}
