// Each of these needs a window of its own.
import fs from "node:fs";
import { RUN, expect, test, workspaceFile } from "./workbench";

const CHIP = "📋 project rules · ";

test("several roots: labels, settings, a change of agent, its start folder and its user files", async ({
  code,
  page,
}) => {
  await code.open(
    {
      "all.code-workspace": workspaceFile(["api", "web"]),
      "api/.git/HEAD": "",
      "api/AGENTS.md": "API rules\n",
      "api/src/AGENTS.md": "Source rules\n",
      "web/CLAUDE.md": "Web rules\n",
      "web/index.txt": "",
      "web/.vscode/settings.json": "{}",
      "docs/AGENTS.md": "Docs rules\n",
    },
    "all.code-workspace",
  );
  const agent = (name: string) => code.panel.getByRole("group", { name: "Agents" }).getByRole("button", { name });
  await expect(code.chip).toHaveText(`${CHIP}api/AGENTS.md, web/CLAUDE.md`);

  await test.step("folders and their settings change", async () => {
    code.write({ "all.code-workspace": workspaceFile(["api", "docs", "web"]) });
    await expect(code.chip).toHaveText(`${CHIP}api/AGENTS.md, docs/AGENTS.md, web/CLAUDE.md`);
    code.write({ "all.code-workspace": workspaceFile(["api", "web"]) });
    await expect(code.chip).toHaveText(`${CHIP}api/AGENTS.md, web/CLAUDE.md`);
    code.write({ "web/.vscode/settings.json": '{ "rulescope.projectRules.enabled": false }' });
    await expect(code.chip).toHaveText(`${CHIP}api/AGENTS.md`);
  });

  await test.step("an agent with one working directory is shown for the active file's folder", async () => {
    await code.selectAgent("Claude Code");
    await code.openFile("web/index.txt");
    await expect(code.chip).toHaveText(`${CHIP}web/CLAUDE.md`);
    await expect(code.panel.getByText("works in one folder: web, which holds the active file")).toBeVisible();
    await code.panel.getByRole("button", { name: "Show the notes in full" }).click();
    await code.panel.getByRole("button", { name: "Add a folder" }).click();
    await code.picker.locator(".label-name").getByText("api").click();
    await code.picker.getByRole("button", { name: "OK" }).click();
    await expect(code.panel.getByText("It is given api with --add-dir.")).toBeVisible();
  });

  await test.step("the start folder is chosen, and a user file appears", async () => {
    await code.selectAgent("Codex");
    await expect(code.row("web/CLAUDE.md")).toContainText("Codex does not read this name");
    await code.choose("Rulescope: Select Start Folder", "Where does the agent start?", "api/src");
    await expect(code.chip).toHaveText(`${CHIP}api/AGENTS.md, api/src/AGENTS.md`);
    code.write({ "~/.codex/AGENTS.md": "My rules\n" });
    await expect(code.chip).toHaveText(`${CHIP}~/.codex/AGENTS.md, api/AGENTS.md, api/src/AGENTS.md`);
    fs.rmSync(code.path("~/.codex/AGENTS.md"));
    await expect(code.chip).toHaveText(`${CHIP}api/AGENTS.md, api/src/AGENTS.md`);
  });

  await test.step("a killed sidecar comes back with the same choices", async () => {
    process.kill(code.sidecarProcess(), "SIGKILL");
    await expect(code.panel.getByRole("alert")).toContainText("The sidecar was killed by SIGKILL and was restarted.");
    await expect(agent("Codex")).toHaveAttribute("aria-pressed", "true");
    fs.rmSync(code.path("api/AGENTS.md"));
    await expect(code.chip).toHaveText(`${CHIP}api/src/AGENTS.md`);
    await expect(page.locator(".notification-toast").filter({ hasText: /rulescope/i })).toHaveCount(0);
  });
});

test("a window with no folder asks for one", async ({ code, page }) => {
  await code.visit(`${RUN.url}?ew=true`);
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
  await code.selectAgent("Project rules");
  // A click on a row that is about to be redrawn is lost.
  await expect(code.row("../private.md")).toHaveCount(0);
  await code.row("AGENTS.md").click();
  await expect(page.getByRole("dialog")).toContainText(/Open a file outside the workspace\?.*private\.md/);
  await page.getByRole("button", { name: "Cancel" }).click();
  await expect(page.locator(".tabs-container .tab")).toHaveCount(0);

  await code.command("Workspaces: Manage Workspace Trust");
  await page
    .getByRole("button", { name: /^Trust/ })
    .first()
    .click();
  await expect(code.chip).toHaveText("📋 project rules · AGENTS.md");
  await expect(code.panel.getByText("Restricted Mode")).toBeHidden();
});
