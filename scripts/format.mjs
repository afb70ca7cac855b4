// Formats the Python, the TypeScript, the styles and the scripts.
import { main, run } from "./lib/processes.mjs";
import { PRETTIER_FILES, installNodePackages, installPythonPackages, nodeTool, pythonTool } from "./lib/setup.mjs";

await main(async () => {
  await Promise.all([installNodePackages(), installPythonPackages()]);
  await run(pythonTool("ruff"), ["format"]);
  await run(nodeTool("prettier"), ["--write", "--log-level=warn", ...PRETTIER_FILES]);
});
