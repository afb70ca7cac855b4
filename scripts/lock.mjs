// Writes the Python lock file, for every platform, from pyproject.toml and requirements/tools.in.
import { main, run } from "./lib/processes.mjs";
import { PYTHON_LOCK, installPythonPackages, pip, pythonTool } from "./lib/setup.mjs";

await main(async (args) => {
  await installPythonPackages();
  await pip("install", "uv");
  const inputs = ["pyproject.toml", "requirements/tools.in", "--group", "dev"];
  const output = ["--output-file", PYTHON_LOCK, "--custom-compile-command", "npm run lock", "--no-annotate", "--quiet"];
  await run(pythonTool("uv"), [
    "pip",
    "compile",
    ...inputs,
    "--universal",
    "--python-version=3.11",
    ...output,
    ...args,
  ]);
});
