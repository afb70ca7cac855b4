import { MARKUP, expect, expectPlain, test } from "./workbench";

const RELEASE = ".claude/skills/release/SKILL.md";
const item = (name: string) =>
  `---\nname: ${name}\ndescription: ${"Use it when it fits. ".repeat(10)}\n---\nThe steps.\n`;
// The listing has room for one description, and holds no skill of the agent's own.
const SETTINGS = {
  env: { SLASH_COMMAND_TOOL_CHAR_BUDGET: "300" },
  disableBundledSkills: true,
  skillOverrides: { "plugin-authoring": "off" },
};

test("a skill loses its description as another is added", async ({ code, page }) => {
  await code.open({
    "CLAUDE.md": "Be kind.\n",
    ".claude/settings.json": JSON.stringify(SETTINGS),
    [RELEASE]: item("release"),
    [`api/.claude/skills/${MARKUP}/SKILL.md`]: item("migrate"),
    "api/db.py": "",
  });
  await code.selectAgent("Claude Code");
  const slice = code.panel.locator(".legend").getByRole("row", { name: /^Skills/ });
  await expect(slice).toContainText(/≈\d+ tokens/);
  await expect(code.row("release")).toHaveAccessibleName(/^release, ≈\d\d tokens$/);

  code.write({ ".claude/skills/deploy/SKILL.md": item("deploy") });
  await expect(code.row("release")).toHaveAccessibleName(/^release, description lost · ≈\d tokens/);
  await expect(code.panel.getByText("The skill release loses its description.")).toBeVisible();

  await test.step("its row opens the file, where the CodeLens says so too", async () => {
    await code.row("release").click();
    const lens = code.editor(RELEASE).locator(".codelens-decoration");
    await expect(lens).toContainText(/Listed.in.every.run,.by.name.only:.Claude.Code/);
  });

  await test.step("an unsaved edit that makes it fit brings it back", async () => {
    await code.editor(RELEASE).getByText("The steps").click();
    await page.keyboard.press("ControlOrMeta+A");
    await page.keyboard.insertText("Ships.");
    await expect(code.row("release")).toHaveAccessibleName(/^release, ≈\d tokens$/);
  });

  await test.step("a nested skill arrives with a read", async () => {
    await code.openFile("api/db.py");
    await expectPlain(code.steps.last().locator(".arrival"));
  });

  await test.step("a subagent gets none of the rules", async () => {
    await code.panel.getByRole("button", { name: "Select subagent: Main conversation" }).click();
    await code.pick("Explore");
    await expect(code.chip).toHaveText("No rules at launch");
    await expect(code.row("CLAUDE.md")).toContainText("Explore");
  });
});
