import fs from "node:fs";
import { serveTeamRepository } from "./team-repository";
import { expect, test } from "./workbench";

const CONFIG = "~/.config/rulescope/config.toml";

test("rules are handed over: by the tool, by the API, and in a task under guardrails", async ({ code, page }) => {
  code.write({ "../private/AGENTS.md": "SECRET\n", "../calls.json": '["api/db.py", "out/x", "../private/x"]' });
  fs.symlinkSync("../private", code.path("out"));
  await code.open({ "AGENTS.md": "Use tabs.\n", "api/AGENTS.md": "Close cursors.\n", ".vscode/settings.json": "{}" });
  const call = async () => {
    const answers = code.path("../answers.json");
    fs.rmSync(answers, { force: true });
    await code.command("Caller: Call");
    await expect.poll(() => fs.statSync(answers, { throwIfNoEntry: false })?.size).toBeTruthy();
    return JSON.parse(fs.readFileSync(answers, "utf8")) as { tool: string };
  };

  await test.step("another extension calls the tool and the API", async () => {
    const answers = await call();
    const chip = "📋 project rules · AGENTS.md, api/AGENTS.md";
    expect(answers.tool).toMatch(/^PROJECT RULES.*Use tabs\..*Close cursors\.\s+2 paths outside the workspace/s);
    expect(answers).toMatchObject({
      version: 1,
      rules: { chip, files: [code.path("AGENTS.md"), code.path("api/AGENTS.md")] },
      refusal: "files must be a list of paths.",
    });
    expect(JSON.stringify(answers)).not.toContain("SECRET");
    await expect(code.panel.locator(".step.post .title")).toHaveText([chip, chip]);
    await expect(code.panel.locator(".step.post .footnote")).toHaveText([/#projectRules/, /Test agent/]);
  });

  const guardrails = code.panel.getByRole("region", { name: "Guardrails" });
  await test.step("the guardrails follow config.toml, and a repository added and updated over HTTP", async () => {
    await expect(guardrails.locator(".source")).toHaveText("built-in");
    const team = await serveTeamRepository(code);
    await team.publish("<b>httpx</b>\n");
    await team.repos("add", "team", team.url);
    code.write({ [CONFIG]: '# Mine\ndelegation_guardrails_repo = "team"\n' });
    await expect(guardrails.locator(".source")).toHaveText("team");
    await guardrails.locator(".in-force").click();
    await expect(guardrails.locator("dl")).toContainText("python<b>httpx</b>");
    // An update puts a new folder in the old one's place, and that one must be watched too.
    await team.publish("attrs\n");
    await team.repos("update");
    team.close();
    await expect(guardrails.locator("dl")).toContainText("pythonattrs");
    code.write({ "~/.local/share/rulescope/repos/team/clone/packages/python/approved.txt": "rich\n" });
    await expect(guardrails.locator("dl")).toContainText("pythonrich");
    await guardrails.getByRole("button", { name: "Turn off" }).click();
    await expect(guardrails.locator(".source")).toHaveText("off");
    expect(fs.readFileSync(code.path(CONFIG), "utf8")).toMatch(/# Mine.*guardrails_enabled = false/s);
    await code.command("Rulescope: Turn Guardrails On");
    await expect(guardrails.locator(".source")).toHaveText("team");
  });

  const size = page.locator('[id="rulescope.rulescope.taskSize"]');
  await test.step("a task is composed, and counted as it is edited", async () => {
    await code.command("Rulescope: Compose a Task");
    await page.getByPlaceholder("What is the agent to do?").fill("Add retries");
    await page.keyboard.press("Enter");
    await expect(code.editor("Untitled-1")).toContainText(/Be.careful.*rich.*Use.tabs.*OBJECTIVE.*Add.retries/);
    await expect(size).toContainText(/Task: \d\d tokens/);
    await code.editor("Untitled-1").click();
    await page.keyboard.press("ControlOrMeta+A");
    await page.keyboard.insertText("one two three");
    await expect(size).toContainText("Task: 3 tokens");
  });

  await test.step("the setting turns the tool off", async () => {
    code.write({ ".vscode/settings.json": '{ "rulescope.projectRules.enabled": false }' });
    await expect(code.chip).toHaveText("No rules at launch");
    expect((await call()).tool).toMatch(/^No project rules apply.*is off/s);
  });

  await test.step("the draft is still counted after a reload", async () => {
    await Promise.all([page.waitForEvent("load"), code.command("Developer: Reload Window")]);
    await code.showViews();
    await expect(size).toContainText("Task: 3 tokens");
  });

  await test.step("the walkthrough leads to the plugin's steps, which name the installed extension", async () => {
    await code.choose("Welcome: Open Walkthrough...", "Select a walkthrough to open", "Get Started with Rulescope");
    await page.locator(".getting-started-step").filter({ hasText: "Keep it right" }).click();
    await page.locator(".getting-started-step").getByText("Show the Plugin's Steps").click();
    await expect(code.preview.locator("pre").first()).toContainText(
      /marketplace add \S+extensions\/rulescope\.rulescope/,
    );
  });
});
