import path from "node:path";
import { defineConfig } from "@playwright/test";
import { PATIENCE_MS, RUN } from "./workbench";

export default defineConfig({
  outputDir: path.join("../../test-results", path.basename(RUN.scratch)),
  testMatch: process.env.SCREENSHOTS ? "screenshots.ts" : "*.spec.ts",
  // The tests share one home folder and one window, and one editor keeps two cores busy.
  workers: 1,
  forbidOnly: Boolean(process.env.CI),
  // A test that passes only the second time is reported as flaky.
  retries: process.env.CI ? 1 : 0,
  reporter: "list",
  timeout: 6 * PATIENCE_MS,
  expect: { timeout: PATIENCE_MS },
  use: {
    actionTimeout: PATIENCE_MS,
    launchOptions: { executablePath: RUN.chromium, args: ["--disable-gpu", "--disable-quic"] },
  },
});
