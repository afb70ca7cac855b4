// Writes dist/*.vsix for this platform.
import fs from "node:fs";
import path from "node:path";
import { ROOT, main } from "./lib/processes.mjs";
import { buildVsix } from "./lib/vsix.mjs";

await main(async () => {
  const vsix = await buildVsix();
  const copy = path.join("dist", path.basename(vsix));
  fs.cpSync(vsix, path.join(ROOT, copy));
  console.log(`Wrote ${copy} (${Math.round(fs.statSync(vsix).size / 1e6)} MB)`);
});
