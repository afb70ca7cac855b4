// Starts programs on behalf of the scripts, and turns a failure into one clear line.
import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const WINDOWS = process.platform === "win32";

/** A failure that needs no stack trace to be understood. */
export class Failure extends Error {
  constructor(message, exitCode = 1) {
    super(message);
    this.exitCode = exitCode;
  }
}

/** Runs a program to its end. With `quiet`, its output is shown only if it fails. */
export function run(program, args, { quiet = false, ...options } = {}) {
  // Windows starts batch files through its shell only.
  const shell = /\.(cmd|bat)$/i.test(program);
  const quote = (word) => (shell ? `"${word}"` : word);
  const stdio = quiet ? ["ignore", "pipe", "pipe"] : "inherit";
  const child = spawn(quote(program), args.map(quote), { cwd: ROOT, stdio, shell, ...options });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream?.on("data", (chunk) => (output += chunk));
  return new Promise((resolve, reject) => {
    child.on("error", (error) => reject(new Failure(`Cannot start ${program}: ${error.message}`)));
    child.on("close", (code, signal) => {
      const command = [path.basename(program), ...args].join(" ");
      if (code === 0) resolve();
      else reject(new Failure(`${output}Failed (${signal ?? `exit ${code}`}): ${command}`, code ?? 1));
    });
  });
}

/** The paths of those of these programs that are on PATH, in the order given. */
export function onPath(...names) {
  const folders = (process.env.PATH ?? "").split(path.delimiter).filter(Boolean);
  const suffixes = WINDOWS ? [".exe", ".cmd"] : [""];
  return names
    .flatMap((name) => folders.flatMap((folder) => suffixes.map((suffix) => path.join(folder, name + suffix))))
    .filter((candidate) => existsSync(candidate));
}

/** Runs a script's body. */
export async function main(body) {
  try {
    await body(process.argv.slice(2));
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    console.error(error.message);
    process.exitCode = error.exitCode;
  }
}
