// Drives real VS Code for a test: an empty folder and a new sidecar, in a window that the tests share.
import fs from "node:fs";
import path from "node:path";
import { test as base, expect, type FrameLocator, type Locator, type Page } from "@playwright/test";
import { addressOf } from "../../scripts/lib/code-server.mjs";

if (!process.env.RULESCOPE_UI) throw new Error("Run the browser tests with `npm run test:ui`.");
export const RUN = JSON.parse(process.env.RULESCOPE_UI) as { url: string; scratch: string; chromium: string };
const HOME = path.join(RUN.scratch, "home");
const USER_SETTINGS = path.join(RUN.scratch, "profile/User/settings.json");
// A failure starts a new process, which must not be given back the unsaved text of the last.
const FOLDER = path.join(RUN.scratch, `test-${process.pid}/project`);
export const VIEWPORT = { width: 1280, height: 860 };
// This bounds a failure on a busy machine. A passing test never waits for it.
export const PATIENCE_MS = 45_000;

/** The address of the shared window, if the next test may go on using it. Opening one is the slow part of a test. */
let reusable: string | undefined;

/** A name that holds every kind of markup that VS Code reads, and what an address must encode. */
export const MARKUP = "é #1 %41 `c` <img src=x> ![i](x) [a](command:rulescope.showLog) $(zap) $(a_b) **b**";

/** Fails if any of `MARKUP` is drawn here, or if `text` is not shown. */
export async function expectPlain(place: Locator, text = MARKUP): Promise<void> {
  await expect(place).toContainText(text);
  await expect(place.locator('img, script, .codicon-zap, [href*="showLog"], [data-href*="showLog"]')).toHaveCount(0);
}

/** Names are relative to the test's folder, or after `~/` to the home folder. */
export type Files = Record<string, string | Buffer>;

export class Workbench {
  readonly folder = FOLDER;
  /** The pages of the Context view, the tab "Compare agents" and the Markdown preview. */
  readonly panel: FrameLocator;
  readonly comparison: FrameLocator;
  readonly preview: FrameLocator;
  readonly chip: Locator;
  readonly steps: Locator;
  readonly rows: Locator;
  readonly status: Locator;
  readonly picker: Locator;
  readonly hover: Locator;
  private isConfigured = false;

  constructor(readonly page: Page) {
    const webview = (selector: string) => page.frameLocator(`iframe.webview${selector}`).frameLocator("#active-frame");
    this.panel = webview('[src*="extensionId=rulescope"][src*="purpose=webviewView"]');
    this.comparison = webview('[src*="extensionId=rulescope"]:not([src*="purpose=webviewView"])');
    this.preview = webview('[src*="markdown-language"]');
    this.chip = this.panel.locator(".step.launch .title");
    this.steps = this.panel.locator(".step");
    this.rows = page.getByRole("tree", { name: "Rules" }).getByRole("treeitem");
    this.status = page.locator('[id="rulescope.rulescope.estimate"]');
    this.picker = page.locator(".quick-input-widget");
    this.hover = page.locator(".monaco-hover:visible");
  }

  path(name: string): string {
    return name.startsWith("~/") ? path.join(HOME, name.slice(2)) : path.join(this.folder, name);
  }

  write(files: Files): void {
    for (const [name, content] of Object.entries(files)) {
      fs.mkdirSync(path.dirname(this.path(name)), { recursive: true });
      fs.writeFileSync(this.path(name), content);
    }
  }

  /** Changes the user's settings for this test. Call it before the window opens. */
  configure(settings: object): void {
    const current = JSON.parse(fs.readFileSync(USER_SETTINGS, "utf8")) as object;
    fs.writeFileSync(USER_SETTINGS, JSON.stringify({ ...current, ...settings }));
    this.isConfigured = true;
  }

  /** Writes the files, opens the test's folder or a workspace file in it, and shows the Rulescope views. */
  async open(files: Files, target = "."): Promise<void> {
    this.write(files);
    await this.visit(addressOf(RUN.url, this.path(target)));
    // Now and then code-server opens a workspace file without its folders.
    const hasNoFolder = this.page.getByText("You have not yet added a folder to the workspace");
    await expect(this.status)
      .toContainText("token", { timeout: PATIENCE_MS / 3 })
      .catch(async () => (await hasNoFolder.isVisible()) && this.page.reload());
    await this.showViews();
  }

  /** Shows a window with no editor or notification open, no choice made, and a sidecar that has just started. */
  async visit(address: string): Promise<void> {
    const stays = address === reusable && !this.isConfigured;
    if (reusable) {
      // A box that the last test left open would hide the one for commands.
      if (await this.picker.isVisible()) await this.picker.locator("input").press("Escape");
      await this.command("Caller: Reset");
      await expect.poll(() => fs.existsSync(this.path("../reset"))).toBe(true);
    }
    if (!stays) await this.page.goto(address);
    reusable = address === addressOf(RUN.url, FOLDER) && !this.isConfigured ? address : undefined;
  }

  async resizeSidebar(width: number): Promise<void> {
    const [{ mouse }, box] = [this.page, (await this.page.locator(".part.sidebar").boundingBox())!];
    await mouse.move(box.x + box.width, 400);
    await mouse.down();
    await mouse.move(box.x + width, 400, { steps: 2 });
    await mouse.up();
    await mouse.move(900, 10);
  }

  /** Adds a message to the simulated run. The space ends its last mention. */
  async say(message: string): Promise<void> {
    await this.panel.getByLabel("Message").fill(`${message} `);
    await this.panel.getByLabel("Message").press("Enter");
  }

  async showViews(): Promise<void> {
    await expect(this.status).toContainText(/[\d?].* tokens?/, { timeout: 2 * PATIENCE_MS });
    if (!(await this.page.getByRole("heading", { name: "Rulescope", exact: true }).isVisible()))
      await this.status.click();
    await expect(this.chip).toBeVisible();
  }

  /** Chooses from the quick pick that is open. */
  async pick(label: string, query = label): Promise<void> {
    await this.picker.locator("input").fill(query);
    await this.picker.locator(".label-name").getByText(label, { exact: true }).first().click();
  }

  /** Opens the search box and chooses from it. An editor that opens late takes the focus, which closes the box. */
  async search(label: string, query: string): Promise<void> {
    const opener = this.page.locator(".command-center-center");
    // Until the query is answered the box lists recent files, and one may have the same name. It has no highlight.
    const found = this.picker.locator(".label-name:has(.highlight)").getByText(label, { exact: true }).first();
    const choose = async (timeout: number) => {
      await this.picker.locator("input").fill(query, { timeout });
      await found.click({ timeout });
    };
    await opener.click();
    await choose(PATIENCE_MS / 3).catch(async () => {
      if (await this.picker.isHidden()) await opener.click();
      await choose(PATIENCE_MS);
    });
  }

  command(title: string): Promise<void> {
    return this.search(title, `>${title}`);
  }

  /** Runs a command that asks for a choice, and makes it. */
  async choose(title: string, prompt: string, label: string): Promise<void> {
    await this.command(title);
    await expect(this.page.getByPlaceholder(prompt)).toBeVisible();
    await this.pick(label);
  }

  selectAgent(name: string): Promise<void> {
    return this.choose("Rulescope: Select Agent", "Whose rules should be shown?", name);
  }

  async openFile(name: string): Promise<void> {
    await this.search(path.basename(name), this.path(name));
    // Keys that follow must reach it.
    await expect(this.editor(name)).toContainClass("focused");
  }

  /** Picks a quick fix at the cursor. */
  async quickFix(title: RegExp | string): Promise<void> {
    const option = this.page.locator(".action-widget .monaco-list-row").filter({ hasText: title });
    await expect(async () => {
      await this.page.keyboard.press("Escape");
      await this.page.keyboard.press("ControlOrMeta+.");
      await expect(option).toBeVisible({ timeout: 3000 });
    }).toPass();
    // The menu ignores the pointer until it has moved.
    await option.hover({ force: true });
    await option.click({ force: true });
  }

  editor(name: string): Locator {
    // VS Code encodes a few more characters than the standard function does.
    const encode = (character: string) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`;
    const address = encodeURIComponent(name)
      .replaceAll("%2F", "/")
      .replace(/[!'()*]/g, encode);
    return this.page.locator(`.editor-instance .monaco-editor[data-uri$="${address}"]`);
  }

  /** The tree's row with this label, which for a file is its whole path. */
  row(label: string): Locator {
    const name = new RegExp(`^${label.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&")}(,|$)`);
    return this.rows.and(this.page.getByRole("treeitem", { name }));
  }

  /** The id of this window's sidecar, from the extension's own log. */
  sidecarProcess(): number {
    const logs = path.join(RUN.scratch, "profile/logs");
    const [latest] = fs
      .readdirSync(logs, { recursive: true, encoding: "utf8" })
      .filter((name) => name.endsWith("Rulescope.log"))
      .map((name) => path.join(logs, name))
      .sort((one, other) => fs.statSync(other).mtimeMs - fs.statSync(one).mtimeMs);
    return Number([...fs.readFileSync(latest!, "utf8").matchAll(/is process (\d+)/g)].at(-1)?.[1]);
  }
}

/** The folder of the installed extension. */
export function installed(): string {
  const extensions = path.join(RUN.scratch, "profile/extensions");
  return path.join(
    extensions,
    fs.readdirSync(extensions).find((name) => name.startsWith("rulescope."))!,
  );
}

/** A `.code-workspace` file's text. */
export function workspaceFile(folders: string[], settings: object = {}): string {
  return JSON.stringify({ folders: folders.map((folder) => ({ path: folder })), settings });
}

function empty(folder: string, kept = ""): void {
  for (const name of fs.readdirSync(folder))
    if (name !== kept) fs.rmSync(path.join(folder, name), { recursive: true, force: true });
}

export const test = base.extend<{ code: Workbench }, { sharedPage: Page }>({
  sharedPage: [
    async ({ browser }, use) => {
      const page = await (await browser.newContext({ viewport: VIEWPORT })).newPage();
      page.context().setDefaultTimeout(PATIENCE_MS);
      page.on("dialog", (dialog) => void dialog.accept());
      await use(page);
      // Leaving the page ends its extension host and sidecar, which would otherwise wait hours for it to reconnect.
      await page.goto("about:blank");
    },
    { scope: "worker" },
  ],
  page: ({ sharedPage }, use) => use(sharedPage),
  code: async ({ page }, use, testInfo) => {
    const userSettings = fs.readFileSync(USER_SETTINGS);
    fs.mkdirSync(FOLDER, { recursive: true });
    await use(new Workbench(page));
    if (testInfo.status !== "passed") await page.screenshot({ path: testInfo.outputPath("failure.png") });
    fs.writeFileSync(USER_SETTINGS, userSettings);
    empty(HOME);
    empty(FOLDER);
    empty(path.dirname(FOLDER), path.basename(FOLDER));
  },
});

export { expect };
