// Installs what is missing, then runs every check. One that fails does not stop the others.
import { runBrowserTests } from "./lib/browser-tests.mjs";
import { Failure, main, run } from "./lib/processes.mjs";
import {
  PRETTIER_FILES,
  installChromium,
  installCodeServer,
  installNodePackages,
  nodeTool,
  pythonTool,
} from "./lib/setup.mjs";

const quietly =
  (program, ...args) =>
  () =>
    run(program, args, { quiet: true });

// The checks of one stage run side by side. The browser has the machine to itself.
const STAGES = [
  {
    "ruff check": quietly(pythonTool("ruff"), "check"),
    "ruff format": quietly(pythonTool("ruff"), "format", "--check"),
    mypy: quietly(pythonTool("mypy")),
    "import rules": quietly(pythonTool("lint-imports")),
    prettier: quietly(nodeTool("prettier"), "--check", ...PRETTIER_FILES),
    eslint: quietly(nodeTool("eslint"), "--max-warnings=0"),
    tsc: quietly(nodeTool("tsc")),
  },
  { pytest: () => run(pythonTool("pytest"), ["--quiet", "--numprocesses=2"]) },
  { "browser tests": () => runBrowserTests([]) },
];

await main(async () => {
  await Promise.all([installNodePackages(), installCodeServer(), installChromium()]);
  const failed = [];
  for (const stage of STAGES) {
    const checks = Object.entries(stage).map(async ([name, check]) => {
      const started = Date.now();
      const error = await check().catch((error) => error);
      console.log(`${error ? "✗" : "✓"} ${name} (${Math.round((Date.now() - started) / 1000)} s)`);
      if (!error) return;
      console.error(error instanceof Failure ? error.message : error);
      failed.push(name);
    });
    await Promise.all(checks);
  }
  if (failed.length) throw new Failure(`\nFailed: ${failed.join(", ")}`);
});
