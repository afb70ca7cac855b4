import fs from "node:fs";
import { RUN, expect, test } from "./workbench";

test("a window with no folder asks for one", async ({ code, page }) => {
  await page.goto(`${RUN.url}?ew=true`);
  await page.getByRole("tab", { name: "Rulescope" }).click();
  await expect(page.getByText("Open a folder to see what coding agents receive")).toBeVisible();
  await expect(page.getByRole("button", { name: "Context Section" })).toHaveCount(0);
  await code.command("Rulescope: Select Start Folder");
  await expect(page.locator(".notification-toast")).toContainText(["Open a folder first."]);
  await code.command("Rulescope: Show Prompt");
  await expect(code.editor("Prompt.md")).toContainText(/No.folder.is.open/);
});

test("in Restricted Mode a link or an import out of the workspace is not read, until the folder is trusted", async ({
  code,
  page,
}) => {
  code.configure({ "security.workspace.trust.enabled": true, "security.workspace.trust.startupPrompt": "never" });
  fs.symlinkSync("../private.md", code.path("AGENTS.md"));
  await code.open({ "../private.md": "SECRET\n", ".claude/rules/a.md": "See @../../../private.md\n" });
  await expect(code.panel.getByText("Restricted Mode")).toBeVisible();
  await expect(code.row("AGENTS.md")).toContainText("untrusted workspace");
  await expect(code.chip).toHaveText("The rules at launch are not known");
  await code.selectAgent("Claude Code");
  await expect(code.row("../private.md")).toContainText("untrusted workspace");
  await code.chip.click();
  await expect(code.panel.getByLabel("Text delivered")).toContainText("See @");
  await expect(code.panel.getByLabel("Text delivered")).not.toContainText("SECRET");
  await code.panel.getByRole("button", { name: /^Project rules/ }).click();

  await code.command("Workspaces: Manage Workspace Trust");
  await page
    .getByRole("button", { name: /^Trust/ })
    .first()
    .click();
  await expect(code.chip).toHaveText("📋 project rules · AGENTS.md");
  await expect(code.panel.getByText("Restricted Mode")).toBeHidden();
});
