// Opening Across Runs leaves the other views shorter, so this is the last file to use the shared window.
import fs from "node:fs";
import path from "node:path";
import { layOut } from "./transcripts";
import { RUN, Workbench, expect, test } from "./workbench";

// The remote machine's settings, which a workspace can fill through a dev container.
const REMOTE_SETTINGS = path.join(RUN.scratch, "profile/Machine/settings.json");

test("a real run is followed as it is written, once the user has allowed it", async ({ code, page }) => {
  const { file, lines } = layOut("claude-rules", code.folder, code.path("~/"));
  const picker = code.panel.getByRole("button", { name: /^Select run/ });
  const allowed = { "rulescope.readTranscripts": true };
  const isAskedFirst = async () => {
    await picker.click();
    await code.pick("Follow the latest run");
    await expect(page.getByRole("dialog")).toContainText("Let Rulescope read the transcripts");
    await page.getByRole("button", { name: "Read Transcripts" }).click();
  };
  try {
    await test.step("the workspace cannot allow it, however it spells the setting", async () => {
      const nested = { rulescope: { readTranscripts: true, serverPath: code.path("not-a-sidecar") } };
      await code.open({ ".vscode/settings.json": JSON.stringify({ ...nested, ...allowed }) });
      await isAskedFirst();
      await expect(code.steps).toHaveText(["Waiting for a run in this workspace"]);
    });

    const used = code.panel.locator(".legend .summary");
    await test.step("the chip appears, and the ring moves", async () => {
      fs.writeFileSync(file, lines.slice(0, 8).join(""));
      await expect(code.chip).toContainText("📋 project rules · ~/.claude/CLAUDE.md, CLAUDE.md");
      await expect(used).toHaveText(/^\d.* of 1M/);
      const large = lines[12]!.replace(/"input_tokens":\d+/, '"input_tokens":400000');
      fs.appendFileSync(file, [...lines.slice(8, 12), large].join(""));
      await expect(code.steps.last()).toContainText(/api\/x\.ts.*\+ api\/CLAUDE\.md/);
      await expect(code.panel.locator(".ring text")).toHaveText("40%");
      fs.appendFileSync(file, lines.slice(13).join(""));
      await expect(code.steps.filter({ hasText: "Compacted" })).toHaveCount(1);
      await expect(code.panel.locator(".ring text")).not.toHaveText("40%");
    });

    await test.step("it is compared with the prediction, and counted across runs", async () => {
      code.write({ "docs/a.md": "Changed\n" });
      await expect(code.panel.locator(".comparison")).toContainText("This run has an older docs/a.md.");
      await page.getByRole("button", { name: "Across Runs Section" }).click();
      await expect(page.getByRole("tree", { name: "Across Runs" })).toContainText("Claude Code1 run · 1 never fired");
    });

    await test.step("Across Runs follows transcripts into folders that are new", async () => {
      const across = page.getByRole("tree", { name: "Across Runs" });
      // A tree draws only the rows that fit.
      await across.getByRole("treeitem", { name: /^Claude Code/ }).click();
      const codex = layOut("codex-parent", code.folder, code.path("~/"));
      fs.writeFileSync(codex.file, codex.lines.join(""));
      await expect(across).toContainText("Codex1 run");
      for (const [index, name] of ["first", "second"].entries()) {
        code.write({ [`~/.codex/sessions/2027/01/01/rollout-${name}.jsonl`]: codex.lines.join("") });
        await expect(across).toContainText(`Codex${index + 2} runs`);
      }
    });

    await test.step("it is turned off in every window", async () => {
      const other = new Workbench(await page.context().newPage());
      await other.page.goto(page.url());
      await other.showViews();
      await other.choose("Rulescope: Select Run", "Which run", "Follow the latest run");
      await expect(other.panel.locator(".picker")).toContainText("latest run");
      await code.command("Rulescope: Stop Reading Transcripts");
      await expect(picker).toHaveText("Simulation");
      await expect(other.panel.locator(".picker")).toHaveText("Simulation");
      await other.page.goto("about:blank");
      await other.page.close();
    });

    await test.step("the remote machine cannot turn it on", async () => {
      await code.selectAgent("Claude Code");
      const remote = {
        rulescope: { readTranscripts: true },
        ...allowed,
        "rulescope.contextWindow": { claude: 77_000 },
      };
      fs.writeFileSync(REMOTE_SETTINGS, JSON.stringify(remote));
      await expect(used).toContainText("of 77k");
      await isAskedFirst();
      await expect(page.getByText("Remove it from the remote settings first.").first()).toBeAttached();
      await expect(picker).toHaveText("Simulation");
    });
  } finally {
    fs.writeFileSync(REMOTE_SETTINGS, "{}");
  }
});
