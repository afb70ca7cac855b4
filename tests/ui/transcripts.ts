// Lays out a recorded transcript's workspace for a browser test.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { ROOT } from "../../scripts/lib/processes.mjs";
import { pythonTool } from "../../scripts/lib/setup.mjs";

const LAY_OUT = `import sys, pathlib, tests.transcript_support as support
print(support.lay_out(sys.argv[1], *map(pathlib.Path, sys.argv[2:])))`;

/** Returns where the transcript belongs, and its lines. The file itself is not there yet. */
export function layOut(name: string, folder: string, home: string): { file: string; lines: string[] } {
  const args = ["-c", LAY_OUT, name, folder, home];
  const file = execFileSync(pythonTool("python"), args, { cwd: ROOT, encoding: "utf8" }).trim();
  const lines = fs.readFileSync(file, "utf8").split(/(?<=\n)/);
  fs.rmSync(file);
  return { file, lines };
}
