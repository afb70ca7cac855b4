// Runs the project's Python with these arguments, after setting it up.
import { main, run } from "./lib/processes.mjs";
import { installPythonPackages, pythonTool } from "./lib/setup.mjs";

await main(async (args) => {
  await installPythonPackages();
  await run(pythonTool("python"), args);
});
