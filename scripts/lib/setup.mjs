// Installs what the scripts need. It uses Node's own modules alone, since it runs before anything is installed.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { CACHE, fingerprint, once } from "./cache.mjs";
import { Failure, ROOT, WINDOWS, onPath, run } from "./processes.mjs";

const VENV = path.join(ROOT, ".venv");
const CODE_SERVER = "code-server 4.114.*";
export const PYTHON_LOCK = "requirements/lock.txt";
export const PRETTIER_FILES = ["extension", "scripts/**/*.mjs", "tests/ui/**/*.ts", "*.mjs"];

export const pythonTool = (name) => path.join(VENV, WINDOWS ? `Scripts/${name}.exe` : `bin/${name}`);
export const nodeTool = (name) => path.join(ROOT, "node_modules/.bin", WINDOWS ? `${name}.cmd` : name);
export const pip = (...args) => run(pythonTool("python"), ["-m", "pip", ...args], { quiet: true });

export function installNodePackages() {
  return once(path.join(ROOT, "node_modules/.installed"), fingerprint(["package-lock.json"]), async () => {
    console.log("Installing the npm packages…");
    // `npm ci` empties the folder first, which would break a script that is running from it.
    const verb = fs.existsSync(path.join(ROOT, "node_modules")) ? ["install", "--no-save"] : ["ci"];
    await run(onPath("npm")[0], [...verb, "--include=dev", "--ignore-scripts", "--no-audit"], { quiet: true });
  });
}

/** Makes .venv if there is none, and adds the locked packages to it. It never removes one. */
export function installPythonPackages() {
  return once(path.join(VENV, ".installed"), fingerprint([PYTHON_LOCK, "pyproject.toml"]), async () => {
    console.log("Installing the Python packages…");
    if (!fs.existsSync(pythonTool("pip"))) await run(findPython(), ["-m", "venv", VENV]);
    await pip("install", "--requirement", PYTHON_LOCK);
    await pip("install", "--no-build-isolation", "--editable", ".");
  });
}

function findPython() {
  const isRecent = (python) =>
    spawnSync(python, ["-c", "import sys; sys.exit(sys.version_info < (3, 11))"]).status === 0;
  const python = onPath("python3.11", "python3", "python", "py").find(isRecent);
  if (!python) throw new Failure("Python 3.11 or newer is needed, and none is on PATH.");
  return python;
}

/** Installs VS Code for the browser, with the Node that it runs on, and returns its `bin` folder. */
export async function installCodeServer() {
  const prefix = path.join(CACHE, "code-server");
  await installPythonPackages();
  await once(path.join(prefix, ".installed"), CODE_SERVER, async () => {
    console.log("Installing code-server from conda-forge…");
    await run(pythonTool("python"), ["scripts/conda_install.py", CODE_SERVER, prefix], { quiet: true });
  });
  return path.join(prefix, "bin");
}

/** The path of a Chromium: the one on PATH, else Playwright's download, else (as root) Debian's package. */
export async function installChromium() {
  const installed = () => onPath("chromium", "chromium-browser", "google-chrome")[0];
  if (installed()) return installed();
  await installNodePackages();
  const downloaded = (await import("@playwright/test")).chromium.executablePath();
  try {
    if (!fs.existsSync(downloaded)) {
      console.log("Downloading Chromium…");
      await run(nodeTool("playwright"), ["install", "--no-shell", "chromium"], { quiet: true });
    }
    // The download does not start on a machine that lacks its libraries.
    await run(downloaded, ["--version"], { quiet: true });
    return downloaded;
  } catch (error) {
    if (process.getuid?.() !== 0 || !onPath("apt-get").length) {
      throw new Failure(`${error.message}\nThe browser tests need Chromium. Install it, so that it is on PATH.`);
    }
  }
  console.log("That did not work. Installing Debian's Chromium…");
  const options = { quiet: true, env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } };
  await run("apt-get", ["update"], options);
  await run("apt-get", ["install", "--yes", "--no-install-recommends", "chromium", "fonts-noto-color-emoji"], options);
  return installed();
}
