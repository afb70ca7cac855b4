// Runs Playwright against one code-server, with a port, a profile, a home and an output folder of its own.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { startCodeServer } from "./code-server.mjs";
import { run } from "./processes.mjs";
import { installChromium, nodeTool } from "./setup.mjs";
import { buildVsix, packageAsItIs } from "./vsix.mjs";

// Nothing may cover the workbench, save a file behind a test's back, or use the processor for no reason.
const SETTINGS = {
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "editor.quickSuggestions": { other: "off" },
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "git.enabled": false,
  "security.workspace.trust.enabled": false,
  "workbench.colorTheme": "Dark Modern",
  "workbench.reduceMotion": "on",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
  "workbench.tips.enabled": false,
};

export async function runBrowserTests(args, { frozen = true } = {}) {
  const [vsix, caller, chromium] = await Promise.all([
    buildVsix({ frozen }),
    packageAsItIs("tests/ui/caller"),
    installChromium(),
  ]);
  const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "rulescope-")));
  process.on("exit", () => fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 3 }));
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => process.exit(1));

  const home = path.join(scratch, "home");
  fs.mkdirSync(home);
  // A window follows the remote machine's settings only if their file was there when it opened.
  fs.mkdirSync(path.join(scratch, "profile/Machine"), { recursive: true });
  fs.writeFileSync(path.join(scratch, "profile/Machine/settings.json"), "{}");
  const clean = { PATH: process.env.PATH, HOME: home, LANG: "C.UTF-8", XDG_CACHE_HOME: path.join(scratch, "cache") };
  const server = await startCodeServer({
    vsix,
    others: [caller],
    profile: path.join(scratch, "profile"),
    settings: SETTINGS,
    env: { ...clean, RULESCOPE_SYSTEM_ROOT: home },
  });
  try {
    const env = { ...process.env, RULESCOPE_UI: JSON.stringify({ url: server.url, scratch, chromium }) };
    await run(nodeTool("playwright"), ["test", "--config", "tests/ui", ...args], { env });
  } finally {
    await server.stop();
  }
}
