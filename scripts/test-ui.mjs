// Runs browser tests. `--source` skips freezing the sidecar; other arguments go to Playwright.
import { runBrowserTests } from "./lib/browser-tests.mjs";
import { main } from "./lib/processes.mjs";

await main((args) =>
  runBrowserTests(
    args.filter((arg) => arg !== "--source"),
    { frozen: !args.includes("--source") },
  ),
);
