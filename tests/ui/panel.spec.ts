import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { ROOT } from "../../scripts/lib/processes.mjs";
import { MARKUP, expect, expectPlain, test } from "./workbench";

const CHIP = "📋 project rules · ";
const NOTEBOOK = JSON.stringify({ cells: [], metadata: {}, nbformat: 4, nbformat_minor: 5 });

test("a single root: from empty, through edits, to an alias after a delete", async ({ code, page }) => {
  await code.open({ "src/app.py": "pass\n" });

  await test.step("an empty workspace offers to create a file", async () => {
    await expect(code.chip).toHaveText("No rules at launch");
    await expect(code.panel.locator(".ring text")).toHaveText("200k");
    await page.getByRole("button", { name: "Create AGENTS.md" }).click();
    await expect(code.editor("AGENTS.md")).toContainText("Instructions for coding agents");
    await expect(code.chip).toHaveText(`${CHIP}AGENTS.md`);
  });

  await test.step("an unsaved edit counts", async () => {
    await code.editor("AGENTS.md").click();
    await page.keyboard.press("ControlOrMeta+A");
    await page.keyboard.insertText("one two three");
    await expect(code.row("AGENTS.md")).toHaveAccessibleName(/^AGENTS\.md, 3\b/);
    expect(fs.readFileSync(code.path("AGENTS.md"), "utf8")).not.toContain("one two three");
    await code.command("File: Revert File");
    await expect(code.row("AGENTS.md")).not.toHaveAccessibleName(/^AGENTS\.md, 3\b/);
  });

  await test.step("an alias is hidden, and takes over after a delete", async () => {
    code.write({ "CLAUDE.md": "Use tabs.\n" });
    await expect(code.row("CLAUDE.md")).toContainText("AGENTS.md");
    fs.rmSync(code.path("AGENTS.md"));
    await expect(code.chip).toHaveText(`${CHIP}CLAUDE.md`);
    fs.renameSync(code.path("CLAUDE.md"), code.path(".cursorrules"));
    await expect(code.chip).toHaveText(`${CHIP}.cursorrules`);
  });

  await test.step("the tree follows the active file", async () => {
    code.write({ "src/AGENTS.md": "Annotate everything.\n" });
    await expect(code.row("Waiting")).toContainText("1 file");
    await code.openFile("src/app.py");
    await expect(code.rows).toHaveText([/At launch/, /\.cursorrules/, /With this file/, /^AGENTS\.md\d tokens · src$/]);
  });

  await test.step("a click on a rule leaves the views on the active file", async () => {
    await code.row(".cursorrules").click();
    await expect(code.editor(".cursorrules")).toBeVisible();
    // The answer to a message comes after any change of the active file.
    await code.say("Hello");
    await expect(code.steps.last()).toHaveText("Hello");
    await expect(page.getByText("for src/app.py")).toBeVisible();
  });

  await test.step("the prompt is shown read-only, and copied", async () => {
    await code.command("Rulescope: Show Prompt");
    await expect(code.editor("Prompt.md")).toContainText(/PROJECT.RULES.*Use.tabs.*Annotate.everything/);
    await page.keyboard.type("x");
    await expect(page.getByText("Cannot edit in read-only editor").first()).toBeVisible();
    await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    await code.command("Rulescope: Copy Prompt");
    await expect
      .poll(() => page.evaluate(() => navigator.clipboard.readText()))
      .toContain("### .cursorrules\nUse tabs.");
  });

  await test.step("an image and a notebook are active files too", async () => {
    code.write({ "art/logo.png": fs.readFileSync(path.join(ROOT, "media/icon.png")), "lab/a.ipynb": NOTEBOOK });
    await code.search("logo.png", code.path("art/logo.png"));
    await expect(page.getByText("for art/logo.png")).toBeVisible();
    // An image's page takes the focus once it has loaded, which would close the next search box.
    const image = page.frameLocator('iframe.webview[src*="media-preview"]').frameLocator("#active-frame");
    await expect(image.locator("img")).toBeVisible();
    await expect.poll(() => image.locator("body").evaluate(() => document.hasFocus())).toBe(true);
    await code.search("a.ipynb", code.path("lab/a.ipynb"));
    await expect(page.getByText("for lab/a.ipynb")).toBeVisible();
    await expect(code.row("With this file")).toHaveCount(0);
  });
});

test("a cut, and the ring with its breakdown", async ({ code, page }) => {
  const window = (tokens: number) => ({
    ".vscode/settings.json": JSON.stringify({ "rulescope.contextWindow": { codex: tokens } }),
  });
  // 512 lines of 64 bytes use up Codex's budget.
  await code.open({
    "AGENTS.md": `${"Keep it short. ".repeat(4)}...\n`.repeat(512) + "LOST\n",
    ".vscode/settings.json": "{}",
  });
  await code.selectAgent("Codex");

  await test.step("the row opens the file at the cut, with the lost text dimmed", async () => {
    await expect(code.row("AGENTS.md")).toContainText("cut at line 513 · 5 bytes lost");
    await code.row("AGENTS.md").click();
    const editor = code.editor("AGENTS.md");
    await expect(page.locator('[id="status.editor.selection"]')).toContainText("Ln 513");
    await expect(editor.getByText("LOST", { exact: true })).toHaveCSS("opacity", "0.45");
    await expect(editor.getByText(/Keep.it.short/).last()).toHaveCSS("opacity", "1");
  });

  await test.step("a cut in a long line opens at its character", async () => {
    code.write({ "AGENTS.md": `Title\n${"Keep it short. ".repeat(2200)}\n` });
    await expect(code.editor("AGENTS.md")).not.toContainText("LOST");
    await expect(code.row("AGENTS.md")).toContainText("cut at line 2 ");
    await code.row("AGENTS.md").click();
    await expect(page.locator('[id="status.editor.selection"]')).toContainText("Ln 2, Col 32763");
  });

  const ring = code.panel.locator(".ring");
  const card = code.panel.getByRole("dialog", { name: "Context window" });
  await test.step("the breakdown opens by mouse and by keyboard", async () => {
    await ring.click();
    await expect(card.getByRole("row")).toHaveText([
      /System prompt4\.9k tokens1\.9%/,
      /Tools4\.9k tokens1\.9%/,
      /Rules/,
      /Skills/,
      /Free space/,
    ]);
    await card.press("Escape");
    await expect(card).toBeHidden();
    await ring.press("Enter");
    await expect(card).toContainText("/ 258.4k tokens (7%)");
    await card.getByRole("button", { name: "Close" }).click();
  });

  await test.step("a smaller window warns, then is critical", async () => {
    code.write(window(23_000));
    await expect(code.panel.locator(".gauge.warning")).toBeVisible();
    await expect(code.panel.getByRole("status")).toContainText("% full");
    code.write(window(10_000));
    await expect(code.panel.locator(".gauge.critical .ring text")).toHaveText(/^1[6-9]\d%$/);
    await expect(code.panel.getByRole("status")).toContainText(/overflows by [\d.]+k tokens/);
  });
});

test("bad input: odd files are rows, names stay text, and a sidecar that keeps dying is left stopped", async ({
  code,
  page,
}) => {
  const name = `.claude/rules/${MARKUP}.md`;
  code.write({
    [name]: `<script>document.body.remove()</script>${MARKUP}\n`,
    ".claude/rules/latin.md": Buffer.from("caf\xe9", "latin1"),
  });
  execFileSync("mkfifo", [code.path("AGENTS.md")]);
  fs.symlinkSync("CLAUDE.md", code.path("CLAUDE.md"));
  await code.open({});
  await expect(code.row("AGENTS.md")).toContainText("pipe");
  await expect(code.row("CLAUDE.md")).toContainText("loop");

  await code.selectAgent("Claude Code");
  await expect(code.row(".claude/rules/latin.md")).toContainText("not UTF-8");
  await expectPlain(code.chip);
  await code.chip.click();
  await expectPlain(code.panel.getByLabel("Text delivered"), `</script>${MARKUP}`);
  await expectPlain(code.row(name));
  await code.row(name).hover();
  await expectPlain(code.hover);

  await test.step("a command to a frozen sidecar is not passed over", async () => {
    const notice = page.locator(".notification-toast").filter({ hasText: "Rulescope is not answering" });
    process.kill(code.sidecarProcess(), "SIGSTOP");
    await code.panel.getByRole("button", { name: "Compact" }).click();
    await expect(notice).toBeVisible();
    process.kill(code.sidecarProcess(), "SIGCONT");
    await expect(notice).toHaveCount(0);
    await expect(code.steps.last()).toContainText("Compacted");
  });

  let killed = 0;
  for (let deaths = 0; deaths < 4; deaths++) {
    await expect.poll(() => code.sidecarProcess()).not.toBe(killed);
    process.kill((killed = code.sidecarProcess()), "SIGKILL");
  }
  await expect(code.panel.getByRole("alert")).toContainText("so it was not restarted");
  await expect(code.rows).toHaveCount(0);
  const objective = page.getByPlaceholder("What is the agent to do?");
  await code.command("Rulescope: Compose a Task");
  await objective.fill("Add retries");
  await page.keyboard.press("Enter");
  await expect(page.locator(".notification-toast").filter({ hasText: "your objective is kept" })).toBeVisible();
  await code.panel.getByRole("button", { name: "Restart" }).click();
  await expect(code.chip).toContainText(name);
  await expect(code.panel.getByRole("alert")).toHaveCount(0);
  await code.panel.getByRole("button", { name: "Compose a task" }).click();
  await expect(objective).toHaveValue("Add retries");
  await objective.press("Escape");
  await expect(objective).toBeHidden();
});
