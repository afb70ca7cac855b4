import fs from "node:fs";
import { MARKUP, expect, expectPlain, test } from "./workbench";

const RULE = ".claude/rules/css.md";
const LINKS_BROKEN = "<img src=x> ![i] (x) [a] (command:rulescope.showLog) $(zap) $(a_b)";
const PAIR = { "AGENTS.md": "# Rules\n\nBe kind.\n", "CLAUDE.md": "@AGENTS.md\n" };

test("the matrix, the CodeLens and the hover show who receives a rule, and markup stays text", async ({
  code,
  page,
}) => {
  const [rule, sheet, always] = [`.claude/rules/${MARKUP}.md`, `${MARKUP}/site.css`, ".claude/rules/always.md"];
  await code.open({
    ...PAIR,
    [rule]: `---\npaths:\n- "**/*.css"\n- "${MARKUP}"\n---\nUse rem.\n`,
    [always]: "Be brief.\n",
    [sheet]: "a {}\n",
    ".claude/skills/ship/SKILL.md": "---\nname: ship\ndescription: Ships it.\n---\nTag it.\n",
  });
  await code.openFile(sheet);
  await code.command("Rulescope: Compare Agents");
  const tab = code.comparison;
  const cells = (label: string) => tab.getByRole("row").filter({ hasText: label }).getByRole("gridcell");

  await test.step("the matrix is about the active file, and is live", async () => {
    await tab.getByRole("checkbox", { name: "Only agents in use" }).click();
    await expect(tab.locator("th[scope=col]")).toHaveText([/Claude Code.*recorded/, /Codex.*recorded/]);
    await expect(cells(rule)).toHaveText([/On touch.*≈\d/, "–"]);
    await expect(cells(always)).toHaveText([/At launch/, "–"]);
    await expect(cells("skills/ship")).toHaveText([/At launch.*≈\d+ tokens/, "–"]);
    await expectPlain(tab.locator("header"));
    code.write({ "AGENTS.override.md": "Mine.\n" });
    await expect(cells("AGENTS.md")).toHaveText([/At launch/, "–"]);
  });

  await test.step("the keyboard reaches a reason, and opens the file", async () => {
    await cells(rule).first().click();
    await expectPlain(tab.getByRole("region", { name: "Reasons" }).locator("dl"));
    await page.keyboard.press("ArrowRight");
    await expect(tab.getByRole("region", { name: "Reasons" })).toContainText("Codex does not read this folder.");
    await page.keyboard.press("Enter");
    await expect(code.editor(rule)).toBeVisible();
    await page.getByRole("tab", { name: /^Compare agents/ }).click();
    await expect(cells(rule).last()).toBeFocused();
    await expectPlain(tab.locator("header"), `after reading ${sheet}`);
    await page.keyboard.press("Enter");
    await expect(code.editor(rule)).toBeVisible();
  });

  await test.step("the hover on a pattern lists its files", async () => {
    await code.editor(rule).getByText("**/*.css").hover();
    await expectPlain(code.hover, sheet);
  });

  await test.step("an agent that never receives the rule says why", async () => {
    await code.choose("Rulescope: Show Who Receives This File", "Who receives", "Codex");
    await expectPlain(page.locator(".notification-list-item-message").filter({ hasText: "Codex" }), LINKS_BROKEN);
  });

  await test.step("the CodeLens leads to the files", async () => {
    const lens = code.editor(rule).locator(".codelens-decoration");
    await expect(lens).toContainText(/With.1.file:.Claude.Code.*tokens.*Never:.Codex/);
    await page.mouse.move(0, 0);
    await lens.getByText(/With.1.file/).click();
    await expect(page.getByPlaceholder(`Who receives ${rule}?`)).toBeVisible();
    // The hover on a picker's detail is Markdown.
    const detail = code.picker.getByRole("option", { name: /^Claude Code/ }).locator(".quick-input-list-label-meta");
    await expectPlain(detail, LINKS_BROKEN);
    await detail.hover();
    await expectPlain(code.hover, LINKS_BROKEN);
    await code.pick("Claude Code");
    await expect(page.getByPlaceholder(`Claude Code receives ${rule} with 1 file`)).toBeVisible();
    await code.pick(sheet, "site.css");
    await expect(code.editor(sheet)).toBeVisible();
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
    await code.quickFix(/Write.*paths/);
    await expect(code.editor(RULE)).toContainText(/paths:.*"\*\.css"/);
    await expect(problem("scope-ignored")).toHaveCount(0);
    await page.keyboard.press("ControlOrMeta+Z");
    await expect(code.editor(RULE)).toContainText(/globs:.'\*\.css'/);
    await expect(problem("scope-ignored")).toHaveCount(1);
  });

  await test.step("a rename of a file whose name is markup", async () => {
    const misnamed = `.cursor/rules/${MARKUP}.md`;
    code.write({ [misnamed]: "---\nalwaysApply: true\n---\nBe brief.\n" });
    await expectPlain(problem(`${MARKUP}.mdc`));
    await problem(`${MARKUP}.mdc`).dblclick({ position: { x: 100, y: 10 } });
    await expect(code.editor(misnamed)).toBeVisible();
    await code.quickFix(`Rename it to ${MARKUP}.mdc`);
    await expect.poll(() => textOf(code.path(`${misnamed}c`))).toContain("Be brief.");
    await expect(code.editor(`${misnamed}c`)).toBeVisible();
    await expectPlain(page.locator(".notification-list-item-message").filter({ hasText: "Saved" }), LINKS_BROKEN);
  });

  await test.step("a rule is written into a folder that was made with its parents a while ago", async () => {
    code.write({ "web/ui/.claude/rules/first.md": "---\nglobs: '*.css'\n---\nUse em.\n" });
    await expect(problem("first.md")).not.toHaveCount(0);
    fs.rmSync(code.path("web/ui/.claude/rules/first.md"));
    await expect(problem("first.md")).toHaveCount(0);
    code.write({ "web/ui/.claude/rules/second.md": "---\nglobs: '*.css'\n---\nUse em.\n" });
    await expect(problem("second.md")).not.toHaveCount(0);
  });

  await test.step("completion opens as a key is typed, and a pattern can follow it", async () => {
    code.write({ ".claude/rules/new.md": "---\n\n---\nUse types.\n" });
    await code.openFile(".claude/rules/new.md");
    await expect(code.editor("new.md").locator(".codelens-decoration")).toBeVisible();
    await page.keyboard.press("ArrowDown");
    await page.keyboard.type("pa");
    await expect(page.locator(".suggest-widget .monaco-list-row.focused")).toContainText(/^paths.*Read by Claude/);
    await page.keyboard.press("Enter");
    await page.keyboard.type("**/*.ts");
    await expect(code.editor("new.md")).toContainText('- "**/*.ts"');
  });
});

test("a repair of several files is on the disk whole after a save and after an undo", async ({ code, page }) => {
  const [GUIDE, STUB, POINTER] = ["Be kind.\n", "See CLAUDE.md.\n", "@AGENTS.md\n"];
  const MISNAMED = "---\npaths: a.css\n---\nUse rem.\n";
  const expectOnDisk = (files: Record<string, string | undefined>) =>
    expect.poll(() => Object.keys(files).map((name) => textOf(code.path(name)))).toEqual(Object.values(files));
  const isSaved = () => expect(page.locator(".tab.dirty")).toHaveCount(0);
  // An editor opens with the cursor where it was left, and the finding is on the first line.
  const openAtTop = async (name: string) => {
    await code.openFile(name);
    await page.keyboard.press("ControlOrMeta+Home");
  };
  await code.open({ "CLAUDE.md": GUIDE, "a.css": "" });

  for (const autoSave of ["off", "on"]) {
    await test.step(`a move, Ctrl+S and Ctrl+Z, with auto save ${autoSave}`, async () => {
      await openAtTop("CLAUDE.md");
      await code.quickFix(/leave a pointer/);
      await expect(code.editor("CLAUDE.md")).toContainText("@AGENTS.md");
      await page.keyboard.press("ControlOrMeta+S");
      await expectOnDisk({ "AGENTS.md": GUIDE, "CLAUDE.md": POINTER });
      await page.keyboard.press("ControlOrMeta+Z");
      await expectOnDisk({ "AGENTS.md": undefined, "CLAUDE.md": GUIDE });
      await isSaved();
    });

    await test.step(`a flip, undone where the text went, with auto save ${autoSave}`, async () => {
      code.write({ "AGENTS.md": STUB });
      await openAtTop("AGENTS.md");
      await code.quickFix(/leave a pointer/);
      await expect(code.editor("AGENTS.md")).toContainText(/Be.kind/);
      await page.keyboard.press("ControlOrMeta+Z");
      await expectOnDisk({ "AGENTS.md": STUB, "CLAUDE.md": GUIDE });
      await isSaved();
      await page.keyboard.press("ControlOrMeta+Shift+Z");
      await expectOnDisk({ "AGENTS.md": GUIDE, "CLAUDE.md": POINTER });
      await isSaved();
      await code.command("Rulescope: Undo the Last Repair");
      await expectOnDisk({ "AGENTS.md": STUB, "CLAUDE.md": GUIDE });
      await expect(code.editor("AGENTS.md")).toContainText(/See.CLAUDE/);
      await page.keyboard.press("ControlOrMeta+S");
      await isSaved();
      await expectOnDisk({ "AGENTS.md": STUB, "CLAUDE.md": GUIDE });
      await expect(code.editor("AGENTS.md")).toContainText(/See.CLAUDE/);
      await code.command("View: Close All Editors");
      // A refused save would leave its tab, and a message.
      await expect(page.locator(".tabs-container .tab")).toHaveCount(0);
      await expect(page.getByText("Failed to save")).toHaveCount(0);
      fs.rmSync(code.path("AGENTS.md"));
    });

    await code.command("File: Toggle Auto Save");
  }

  await test.step("a rename with a new header, undone by its button", async () => {
    code.write({ ".cursor/rules/c.md": MISNAMED });
    await code.openFile(".cursor/rules/c.md");
    await code.quickFix("Rename it to c.mdc");
    await expectOnDisk({ ".cursor/rules/c.md": undefined, ".cursor/rules/c.mdc": MISNAMED.replace("paths", "globs") });
    await expect(code.editor(".cursor/rules/c.mdc")).toBeVisible();
    const toast = page.locator(".notification-toast").filter({ hasText: "c.mdc" });
    await toast.getByRole("button", { name: "Undo" }).click();
    await expectOnDisk({ ".cursor/rules/c.md": MISNAMED, ".cursor/rules/c.mdc": undefined });
    await expect(code.editor(".cursor/rules/c.md")).toBeVisible();
  });
});

function textOf(file: string): string | undefined {
  return fs.existsSync(file) ? fs.readFileSync(file, "utf8") : undefined;
}
