// Photographs the example in each theme, wide and narrow: `SCREENSHOTS=DIR npm run test:ui`.
import path from "node:path";
import { writeExample } from "../../scripts/lib/example.mjs";
import { expect, test, workspaceFile } from "./workbench";

const THEMES = { "vs-dark": "Dark Modern", vs: "Light Modern", "hc-black": "Default High Contrast" };

test.use({ viewport: { width: 1180, height: 820 } });

test("screenshots", async ({ code, page }) => {
  const shoot = (name: string) => page.screenshot({ path: path.join(process.env.SCREENSHOTS!, `${name}.png`) });
  const resize = async (width: number) => {
    const box = (await page.locator(".part.sidebar").boundingBox())!;
    await page.mouse.move(box.x + box.width, 400);
    await page.mouse.down();
    await page.mouse.move(box.x + width, 400, { steps: 2 });
    await page.mouse.up();
    await page.mouse.move(900, 10);
  };
  await code.open({}, path.basename(writeExample(code.folder)));
  await resize(400);
  await code.panel.getByRole("button", { name: /^Codex/ }).click();
  await code.openFile("web/src/Cart.vue");
  await code.row("web/AGENTS.md").filter({ hasText: "cut at" }).click();
  await expect(code.editor("AGENTS.md").getByText("Payments")).toHaveCSS("opacity", "0.45");
  await expect(code.steps).toHaveCount(3);
  await expect(page.getByText("Activating Extensions")).toBeHidden();
  await page.mouse.move(900, 10);
  await shoot("cut");
  await code.panel.locator(".ring").click();
  await shoot("breakdown");
  await code.panel.getByRole("dialog").getByText("New run").click();

  await code.panel.getByRole("button", { name: /^Claude/ }).click();
  await code.openFile("api/migrations/001_orders.sql");
  await code.openFile("api/src/db.py");
  await expect(code.steps).toHaveCount(3);
  for (const [kind, theme] of Object.entries(THEMES)) {
    code.write({ "shop.code-workspace": workspaceFile(["api", "web"], { "workbench.colorTheme": theme }) });
    await expect(page.locator(`.monaco-workbench.${kind}`)).toBeVisible();
    for (const width of [200, 400]) {
      await resize(width);
      await shoot(`${kind}-${width}`);
    }
  }
});
