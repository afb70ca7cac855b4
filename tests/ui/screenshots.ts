// Photographs the example in each theme, wide and narrow: `SCREENSHOTS=DIR npm run test:ui`.
// The picture named `cut` is media/screenshot.png, and `compare` is media/compare.png. The chip needs an emoji font.
import fs from "node:fs";
import path from "node:path";
import { writeExample } from "../../scripts/lib/example.mjs";
import { layOut } from "./transcripts";
import { expect, test, workspaceFile, type Workbench } from "./workbench";

const THEMES = { "vs-dark": "Dark Modern", vs: "Light Modern", "hc-black": "Default High Contrast" };

// A laptop's screen, less a browser's or a desktop's own bars.
const LAPTOP = { width: 1366, height: 680 };
test.beforeEach(({ page }) => page.setViewportSize(LAPTOP));

function camera(code: Workbench) {
  const { page } = code;
  const shoot = (name: string) => page.screenshot({ path: path.join(process.env.SCREENSHOTS!, `${name}.png`) });
  /** `settings` writes the workspace's settings. */
  const inEachTheme = async (prefix: string, settings: (values: object) => void) => {
    for (const [kind, theme] of Object.entries(THEMES)) {
      settings({ "workbench.colorTheme": theme });
      await expect(code.panel.locator(`body[data-vscode-theme-id="${theme}"]`)).toBeVisible();
      for (const width of [200, 300]) {
        await code.resizeSidebar(width);
        await shoot(`${prefix}${kind}-${width}`);
      }
    }
  };
  return { shoot, inEachTheme };
}

const OTHER_AGENTS = {
  "api/GEMINI.md": "Run the tests before you commit.\n",
  "api/.github/instructions/sql.instructions.md": '---\napplyTo: "**/*.sql"\n---\nName every column.\n',
  "api/opencode.json": "{}",
};

test("the simulation", async ({ code, page }) => {
  const { shoot, inEachTheme } = camera(code);
  const trust = `[projects."${code.path("web")}"]\ntrust_level = "trusted"\n`;
  code.configure({ "editor.occurrencesHighlight": "off", "editor.stickyScroll.enabled": false });
  await page.setViewportSize({ width: 1440, height: 900 });
  await code.open({ ...OTHER_AGENTS, "~/.codex/config.toml": trust }, path.basename(writeExample(code.folder)));
  await code.resizeSidebar(440);
  await code.selectAgent("Codex");
  await code.openFile("web/src/Cart.vue");
  await code.say("Retry a failed charge in @web/src/Cart.vue");
  await code.row("web/AGENTS.md").filter({ hasText: "cut at" }).click();
  await expect(code.editor("AGENTS.md").getByText("Payments")).toHaveCSS("opacity", "0.45");
  await expect(code.steps).toHaveCount(3);
  await expect(page.getByText("Activating Extensions")).toBeHidden();
  await page.mouse.move(900, 10);
  await shoot("cut");
  await page.setViewportSize(LAPTOP);
  await code.panel.locator(".ring").click();
  await shoot("breakdown");
  await code.panel.getByRole("dialog").getByText("New run").click();

  await code.selectAgent("Claude Code");
  await code.openFile("api/migrations/001_orders.sql");
  await code.openFile("api/tests/test_orders.py");
  await code.say("Why is @api/src/stock.py slow?");
  await code.panel.getByRole("button", { name: "Compact" }).click();
  await code.openFile("api/src/db.py");
  await expect(code.steps).toHaveCount(6);
  await shoot("run");
  await code.panel.getByLabel("Message").pressSequentially("Fix @or");
  await expect(code.panel.getByRole("option").first()).toContainText("orders");
  await shoot("mentions");
  await code.panel.getByLabel("Message").fill("");
  await code.panel.getByRole("button", { name: /^Select another agent/ }).click();
  await expect(page.getByPlaceholder("Whose rules")).toBeVisible();
  await shoot("agents");
  await page.keyboard.press("Escape");
  await inEachTheme("", (values) => code.write({ "shop.code-workspace": workspaceFile(["api", "web"], values) }));
});

test("the comparison", async ({ code, page }) => {
  writeExample(code.folder);
  await code.open(OTHER_AGENTS, "api");
  await code.openFile("api/src/db.py");
  await page.keyboard.press("ControlOrMeta+B");
  await code.command("Rulescope: Compare Agents");
  await code.comparison.getByRole("row").filter({ hasText: "python.md" }).getByRole("gridcell").nth(1).click();
  await expect(page.locator(".part.sidebar")).toBeHidden();
  await camera(code).shoot("compare-short");
  await page.setViewportSize({ width: 1440, height: 900 });
  await expect(code.comparison.getByRole("row").filter({ hasText: "release" })).toBeInViewport();
  await camera(code).shoot("compare");
});

test("items", async ({ code, page }) => {
  const { shoot, inEachTheme } = camera(code);
  writeExample(code.folder);
  const skill = (name: string, sentences: number) => ({
    [`api/.claude/skills/${name}/SKILL.md`]: `---\nname: ${name}\ndescription: ${"Use it for stock. ".repeat(sentences)}\n---\n`,
  });
  const settings = { enableAllProjectMcpServers: true, outputStyle: "Explanatory", skillListingBudgetFraction: 0.0027 };
  await code.open(
    {
      ...skill("count-stock", 90),
      ...skill("restock", 80),
      "api/.claude/settings.json": JSON.stringify(settings),
      "api/.mcp.json": JSON.stringify({ mcpServers: { orders: { command: "orders" } } }),
    },
    "api",
  );
  await code.resizeSidebar(400);
  await code.selectAgent("Claude Code");
  await code.openFile("api/migrations/001_orders.sql");
  await code.openFile("api/.claude/skills/release/SKILL.md");
  await expect(code.editor("SKILL.md").locator(".codelens-decoration")).toContainText("Listed");
  for (const group of ["At launch", "Not loaded"]) await code.row(group).click();
  await code.editor("SKILL.md").getByText("description").hover();
  await expect(code.hover).toContainText("Claude Code");
  await shoot("items-hover");
  await inEachTheme("items-", (values) => code.write({ "api/.vscode/settings.json": JSON.stringify(values) }));
  await code.panel.locator(".subagent").click();
  await expect(page.getByPlaceholder("Whose context")).toBeVisible();
  await shoot("subagents");
  await code.pick("Explore");
  await expect(code.chip).toHaveText("No rules at launch");
  await page.getByRole("button", { name: "Context Section" }).click();
  await shoot("items-tree");
  await page.getByRole("button", { name: "Context Section" }).click();
  await expect(code.chip).toBeVisible();
  await shoot("subagent");
});

test("a real run, and guardrails", async ({ code, page }) => {
  const { shoot, inEachTheme } = camera(code);
  const { file, lines } = layOut("claude-rules", code.folder, code.path("~/"));
  fs.writeFileSync(
    file,
    lines
      .slice(0, 19)
      .join("")
      .replace(/"input_tokens":\d+/g, '"input_tokens":212000'),
  );
  await code.open({
    "docs/a.md": "Changed\n",
    ".vscode/settings.json": "{}",
    "~/team/guardrails/system-prompt.md": "Be careful.\n{packages_context}\n",
    "~/team/packages/python/approved.txt": "httpx\nrich\npydantic\nsqlalchemy\npytest\n",
    "~/team/packages/go/approved.txt": Buffer.from([0xff]),
    "~/.config/rulescope/config.toml": 'delegation_guardrails_repo = "~/team"\n',
  });
  await code.resizeSidebar(400);
  await code.panel.locator(".in-force").click();
  await shoot("guardrails");
  await code.panel.getByRole("button", { name: "Close" }).click();
  code.write({ "~/team/packages/go/approved.txt": "" });
  code.write({ "../calls.json": '["api/x.ts"]' });
  await code.command("Caller: Call");
  await expect(code.panel.locator(".step.post")).toHaveCount(2);
  await code.command("Rulescope: Compose a Task");
  await page.getByPlaceholder("What is the agent to do?").fill("Add retries to the HTTP client");
  await page.keyboard.press("Enter");
  await expect(page.getByText(/Task: \d+ tokens/)).toBeVisible();
  await shoot("task");
  await code.command("Rulescope: Show How to Install the Claude Code Plugin");
  await expect(code.preview.locator("h1")).toBeVisible();
  await shoot("plugin");
  await code.choose("Rulescope: Select Run", "Which run", "Follow the latest run");
  await page.getByRole("button", { name: "Read Transcripts" }).click();
  await expect(code.panel.locator(".comparison")).toBeVisible();
  await code.panel.locator(".picker").click();
  await expect(page.getByPlaceholder("Which run")).toBeVisible();
  await shoot("picker");
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Rules Section" }).click();
  await page.getByRole("button", { name: "Across Runs Section" }).click();
  await code.choose("Welcome: Open Walkthrough...", "Select a walkthrough to open", "Get Started with Rulescope");
  await expect(page.getByRole("tree", { name: "Across Runs" })).toContainText("never fired");
  await inEachTheme("real-", (values) => code.write({ ".vscode/settings.json": JSON.stringify(values) }));

  code.write({ ".vscode/settings.json": "{}" });
  await page.getByRole("tab", { name: /^Extensions/ }).click();
  await page.locator(".extension-list-item").filter({ hasText: "Shows what each" }).click();
  const details = page.frameLocator('iframe.webview[src*="extensionId=&"]:visible').frameLocator("#active-frame");
  await expect(details.getByRole("heading", { name: "How far to trust it" })).toBeAttached();
  await shoot("details");
});
