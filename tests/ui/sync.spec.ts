import fs from "node:fs";
import { expect, test } from "./workbench";

const [SOURCE, COPY] = [".claude/rules/python.md", ".cursor/rules/python.mdc"];
const FILES = {
  "CLAUDE.md": "Weigh every crate before it ships.\n",
  [SOURCE]: '---\npaths:\n  - "**/*.py"\n---\nUse type hints.\n',
  ".cursor/mcp.json": "{}\n",
  "app.py": "\n",
};

test("a sync is previewed, made and undone, and a copy leads to its source", async ({ code, page }) => {
  const read = (name: string) => (fs.existsSync(code.path(name)) ? fs.readFileSync(code.path(name), "utf8") : null);
  const toast = (text: string | RegExp) => page.locator(".notification-toast").filter({ hasText: text });
  const press = (text: string | RegExp, name: string) => toast(text).getByRole("button", { name, exact: true }).click();
  const preview = page.locator('.monaco-editor[data-uri^="rulescope-sync"]');
  await code.open(FILES);

  await test.step("a quick fix shows the plan, and nothing is written until it is accepted", async () => {
    await code.openFile(SOURCE);
    await code.quickFix("Sync Agents");
    await expect(preview).toContainText(/python\.md.*exact.*indexed/);
    await expect(toast("A sync will change 3 files.")).toBeVisible();
    expect(read("AGENTS.md")).toBeNull();
    await page.getByRole("button", { name: "Apply This Sync" }).click();
    await expect.poll(() => read(COPY)).toContain("Use type hints.");
    expect(read("AGENTS.md")).toContain(FILES["CLAUDE.md"]);
  });

  await test.step("the notification that is left over has nothing to do, and says so", async () => {
    await press("A sync will change", "Sync");
    await expect(toast("Nothing is left to sync.")).toBeVisible();
    await expect(preview).toBeHidden();
  });

  await test.step("the lens on a copy opens its source, and saving that offers a sync", async () => {
    await code.openFile(COPY);
    await page.getByRole("button", { name: `Copy of ${SOURCE}: open the source` }).click();
    await code.editor(SOURCE).getByText("Use type hints.").click();
    await page.keyboard.press("End");
    await page.keyboard.insertText(" Always.");
    await page.keyboard.press("ControlOrMeta+s");
    await press("was saved. Sync 1 file?", "Sync");
    await expect.poll(() => read(COPY)).toContain("Use type hints. Always.");
  });

  await test.step("each sync is undone whole", async () => {
    await press("Sync Agents (1 file)", "Undo");
    await expect.poll(() => read(COPY)).not.toContain("Always.");
    await code.command("Rulescope: Undo the Last Repair");
    await expect.poll(() => ["CLAUDE.md", "AGENTS.md", COPY].map(read)).toEqual([FILES["CLAUDE.md"], null, null]);
    await code.command("Rulescope: Sync Agents");
    await expect(toast("A sync will change 3 files.").getByRole("button", { name: "Sync" })).toBeVisible();
  });
});
