// Writes the example workspace from examples/shop.json, which keeps its rule files out of our own repository.
import fs from "node:fs";
import path from "node:path";
import { ROOT } from "./processes.mjs";

/** Writes the files that `folder` lacks, so that edits survive, and returns the path of the workspace file. */
export function writeExample(folder) {
  const files = JSON.parse(fs.readFileSync(path.join(ROOT, "examples/shop.json"), "utf8"));
  for (const [name, lines] of Object.entries(files)) {
    const file = path.join(folder, name);
    const text = lines.join("\n") + "\n";
    fs.mkdirSync(path.dirname(file), { recursive: true });
    if (!fs.existsSync(file)) fs.writeFileSync(file, text);
  }
  return path.join(folder, "shop.code-workspace");
}
