// Builds the extension and opens a folder with it: in VS Code or Cursor if there is one, else in code-server.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { CACHE } from "./lib/cache.mjs";
import { addressOf, startCodeServer } from "./lib/code-server.mjs";
import { writeExample } from "./lib/example.mjs";
import { Failure, main, onPath, run } from "./lib/processes.mjs";
import { buildVsix } from "./lib/vsix.mjs";

const FIRST_SETTINGS = { "workbench.startupEditor": "none", "workbench.secondarySideBar.defaultVisibility": "hidden" };

await main(async ([folder]) => {
  // The example lies outside the checkout, because agents also read the rules in the folders above theirs.
  const userCache = process.env.XDG_CACHE_HOME || path.join(os.homedir(), ".cache");
  const target = folder
    ? path.resolve(process.env.INIT_CWD ?? ".", folder)
    : writeExample(path.join(userCache, "rulescope/example"));
  if (!fs.existsSync(target)) throw new Failure(`No such folder: ${target}`, 2);
  if (!fs.statSync(target).isDirectory() && !target.endsWith(".code-workspace"))
    throw new Failure(`Not a folder or a .code-workspace file: ${target}`, 2);

  const vsix = await buildVsix();
  const [editor] = onPath("code", "cursor");
  if (editor) {
    await run(editor, ["--install-extension", vsix, "--force"]);
    await run(editor, ["--new-window", target]);
    return console.log("\nIn the new window, open the Rulescope icon in the activity bar.");
  }
  const server = await startCodeServer({ vsix, profile: path.join(CACHE, "profile"), settings: FIRST_SETTINGS });
  console.log(`\nOpen this address, then the Rulescope icon in the activity bar. Ctrl+C stops it.\n`);
  console.log(`  ${addressOf(server.url, target)}\n`);
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, server.stop);
  await server.exited;
});
