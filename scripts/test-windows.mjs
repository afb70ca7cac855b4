// Runs the Python tests on Windows Python under Wine, after installing both. Its arguments go to pytest.
import { spawn } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { CACHE, fingerprint, once } from "./lib/cache.mjs";
import { Failure, ROOT, main, onPath, run } from "./lib/processes.mjs";
import { PYTHON_LOCK, installPythonPackages, pip, pythonTool } from "./lib/setup.mjs";

const PYTHON = path.join(CACHE, "windows-python");
const PACKAGES = path.join(PYTHON, "Lib/site-packages");
const PREFIX = path.join(CACHE, "wine");
const TESTS_NEED = ["hypothesis", "pytest", "pytest-lsp", "pytest-xdist", "colorama", "pip", "hatchling", "editables"];
// Later wheels need a library that Wine 8 lacks.
const TIKTOKEN = "tiktoken==0.6.0";

const onWindows = (file) => `Z:${file.replaceAll("/", "\\")}`;
const env = {
  PATH: process.env.PATH,
  HOME: PREFIX,
  LANG: "C.UTF-8",
  WINEPREFIX: PREFIX,
  WINEDEBUG: "-all",
  WINEPATH: [PYTHON, path.join(PYTHON, "Library/bin")].map(onWindows).join(";"),
  // Otherwise Wine offers to download .NET and a browser, and adds to the desktop's menus.
  WINEDLLOVERRIDES: "mscoree,mshtml,winemenubuilder.exe=",
};

async function installWine() {
  if (onPath("wine").length) return;
  if (process.getuid?.() !== 0 || !onPath("apt-get").length) throw new Failure("Install Wine, so that it is on PATH.");
  console.log("Installing Debian's Wine…");
  const options = { quiet: true, env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } };
  await run("apt-get", ["update"], options);
  await run("apt-get", ["install", "--yes", "--no-install-recommends", "wine", "wine64"], options);
}

async function installWindowsPython() {
  await installPythonPackages();
  await once(path.join(PYTHON, ".installed"), fingerprint([PYTHON_LOCK, "pyproject.toml"]) + TIKTOKEN, async () => {
    console.log("Installing Python for Windows from conda-forge, and its packages…");
    fs.rmSync(PYTHON, { recursive: true, force: true });
    await run(pythonTool("python"), ["scripts/conda_install.py", "python 3.11.*", PYTHON, "win-64"], { quiet: true });
    const target = ["--target", PACKAGES, "--platform=win_amd64", "--python-version=3.11.9", "--only-binary=:all:"];
    await pip("install", ...target, "--constraint", PYTHON_LOCK, "--no-compile", ".", ...TESTS_NEED);
    await pip("install", ...target, "--upgrade", "--no-deps", TIKTOKEN);
    // Only its name matters, since sitecustomize.py answers for it.
    fs.writeFileSync(path.join(PYTHON, "git.exe"), "");
  });
  fs.copyFileSync(path.join(ROOT, "scripts/wine/sitecustomize.py"), path.join(PACKAGES, "sitecustomize.py"));
}

/** The tests' workspaces go on D:, away from the home on C:. E: and a network share are for tests of such tops. */
async function withDrives(work) {
  fs.mkdirSync(PREFIX, { recursive: true });
  await once(path.join(PREFIX, ".made"), "1", () => run("wine", ["wineboot", "--init"], { quiet: true, env }));
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "rulescope-"));
  for (const name of ["d:", "e:", "unc/nas/code"]) {
    const drive = path.join(PREFIX, "dosdevices", name);
    fs.mkdirSync(path.dirname(drive), { recursive: true });
    fs.rmSync(drive, { force: true });
    fs.symlinkSync(fs.mkdtempSync(path.join(folder, "drive-")), drive);
  }
  try {
    await work();
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}

/** Runs a module. Under Wine, Python takes only pipes for its standard streams. */
function python(module, ...args) {
  const child = spawn("wine", [path.join(PYTHON, "python.exe"), "-m", module, "--quiet", ...args], { cwd: ROOT, env });
  child.stdin.end();
  child.stdout.pipe(process.stdout);
  child.stderr.pipe(process.stderr);
  return new Promise((resolve, reject) => {
    child.on("error", reject);
    child.on("close", (code) =>
      code === 0 ? resolve() : reject(new Failure(`Failed: ${module} under Wine`, code ?? 1)),
    );
  });
}

await main(async (args) => {
  if (process.platform !== "linux" || process.arch !== "x64") {
    throw new Failure("This needs Linux on x86-64. On Windows itself, run `npm run test:python`.");
  }
  await Promise.all([installWine(), installWindowsPython()]);
  await withDrives(async () => {
    // As in .venv, the tests are of the sources. Only pip for Windows can make rulescope.exe.
    await once(path.join(PYTHON, ".editable"), ROOT, () =>
      python(
        "pip",
        "install",
        "--no-index",
        "--no-deps",
        "--no-build-isolation",
        "--no-warn-script-location",
        "-e",
        ".",
      ),
    );
    await python("pytest", "--basetemp=d:\\tests", "-rfEs", ...(args.length ? args : ["--numprocesses=2"]));
  });
});
