import path from "node:path";
import { defineConfig } from "@playwright/test";
import { RUN } from "./workbench";

export default defineConfig({
  outputDir: path.join("../../test-results", path.basename(RUN.scratch)),
  testMatch: process.env.SCREENSHOTS ? "screenshots.ts" : "*.spec.ts",
  // The tests share one home folder, and one editor keeps two cores busy.
  workers: 1,
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  // These bound a failure on a busy machine. A passing test never waits for them.
  timeout: 180_000,
  expect: { timeout: 45_000 },
  use: {
    actionTimeout: 45_000,
    viewport: { width: 1280, height: 860 },
    launchOptions: { executablePath: RUN.chromium, args: ["--disable-gpu", "--disable-quic"] },
  },
});
