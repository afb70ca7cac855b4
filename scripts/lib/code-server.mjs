// Serves VS Code on loopback, with our extension installed.
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { Failure, run } from "./processes.mjs";
import { installCodeServer } from "./setup.mjs";

/**
 * Starts code-server on a free port, and returns its address and a function that stops it.
 * It keeps everything in `profile`, where `settings` are the first user settings.
 */
export async function startCodeServer({ vsix, others = [], profile, settings, env = process.env }) {
  const bin = await installCodeServer();
  const program = path.join(bin, "code-server");
  const config = path.join(profile, "config.yaml");
  const settingsFile = path.join(profile, "User/settings.json");
  fs.mkdirSync(path.dirname(settingsFile), { recursive: true });
  fs.writeFileSync(config, "auth: none\n");
  if (!fs.existsSync(settingsFile)) fs.writeFileSync(settingsFile, JSON.stringify(settings, null, 2));

  const options = { env: { ...env, PATH: bin + path.delimiter + env.PATH, EXTENSIONS_GALLERY: "{}" } };
  const common = ["--config", config, "--user-data-dir", profile, "--extensions-dir", path.join(profile, "extensions")];
  const installs = [vsix, ...others].flatMap((file) => ["--install-extension", file]);
  await run(program, [...common, ...installs, "--force"], { ...options, quiet: true });

  const offline = ["--disable-telemetry", "--disable-update-check"];
  const args = [...common, ...offline, "--bind-addr", "127.0.0.1:0"];
  // A process group of its own lets `stop` reach the extension hosts and their sidecars too.
  const server = spawn(program, args, { ...options, cwd: profile, detached: true, stdio: ["ignore", "pipe", "pipe"] });
  const exited = once(server, "exit");
  const kill = () => server.exitCode === null && server.signalCode === null && process.kill(-server.pid, "SIGKILL");
  process.on("exit", kill);

  let output = "";
  const url = await new Promise((resolve, reject) => {
    const read = (chunk) => {
      const address = /listening on (http:\S+\/)/.exec((output += chunk));
      if (!address) return;
      for (const stream of [server.stdout, server.stderr]) stream.off("data", read).resume();
      resolve(address[1]);
    };
    for (const stream of [server.stdout, server.stderr]) stream.on("data", read);
    exited.then(() => reject(new Failure(`${output}code-server did not start.`)), reject);
  });
  return { url, exited, stop: async () => void (kill() && (await exited)) };
}

/** The address at which a server opens this folder or `.code-workspace` file. */
export function addressOf(url, target) {
  const kind = target.endsWith(".code-workspace") ? "workspace" : "folder";
  return `${url}?${kind}=${encodeURIComponent(target).replaceAll("%2F", "/")}`;
}
