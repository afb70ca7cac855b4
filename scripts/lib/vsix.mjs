// Builds the .vsix: the bundled extension and the sidecar, frozen with its own Python.
import fs from "node:fs";
import path from "node:path";
import { built, fingerprint } from "./cache.mjs";
import { ROOT, run } from "./processes.mjs";
import { PYTHON_LOCK, installNodePackages, installPythonPackages, nodeTool, pythonTool } from "./setup.mjs";

const THIS_FILE = "scripts/lib/vsix.mjs";
// With the last two, the installed extension is a marketplace from which the plugin installs.
const SHIPPED_AS_THEY_ARE = ["LICENSE", "docs", "media", "plugin", ".claude-plugin"];
// The Details page cannot follow a relative link or show a relative image, so the extension has a README of its own.
const SHIPPED_FROM_EXTENSION = ["README.md", "api.d.ts"];
// The pictures of the repository's README.
const NOT_SHIPPED = ["media/screenshot.png", "media/compare.png"];
// Optional imports of our dependencies, which PyInstaller would carry along because the tools share one environment.
const NOT_FROZEN = ["tkinter", "setuptools", "pytest", "hypothesis", "mypy", "requests", "numpy", "readline"];

/** The path of a .vsix of the working tree. Without `frozen` its sidecar is this checkout's source. */
export async function buildVsix({ frozen = true } = {}) {
  await Promise.all([installNodePackages(), installPythonPackages()]);
  const sidecar = frozen ? await freezeSidecar() : undefined;
  const manifest = JSON.parse(fs.readFileSync(path.join(ROOT, "package.json"), "utf8"));
  const target = `${process.platform}-${process.arch}`;
  const name = `${manifest.name}-${manifest.version}-${target}.vsix`;
  const sources = fingerprint([THIS_FILE, "package.json", "package-lock.json", "extension", ...SHIPPED_AS_THEY_ARE]);
  const folder = await built("vsix", `${sources}-${sidecar ? path.basename(sidecar) : "source"}`, async (folder) => {
    console.log("Packaging the extension…");
    const stage = path.join(folder, "stage");
    for (const file of SHIPPED_AS_THEY_ARE)
      fs.cpSync(path.join(ROOT, file), path.join(stage, file), { recursive: true });
    // Without a frozen sidecar, pip's launcher stands in: it names its Python by an absolute path.
    const [from, to] = sidecar ? [path.join(sidecar, "rulescope"), "bin"] : [pythonTool("rulescope"), "bin/rulescope"];
    fs.cpSync(from, path.join(stage, to), { recursive: true, dereference: true });
    for (const file of SHIPPED_FROM_EXTENSION) fs.cpSync(path.join(ROOT, "extension", file), path.join(stage, file));
    for (const file of NOT_SHIPPED) fs.rmSync(path.join(stage, file));
    await bundle(path.join(stage, "out"));
    const shipped = { ...manifest, scripts: undefined, devDependencies: undefined, files: ["**"] };
    fs.writeFileSync(path.join(stage, "package.json"), JSON.stringify(shipped, null, 2));
    await pack(stage, path.join(folder, name), "--target", target);
    fs.rmSync(stage, { recursive: true });
  });
  return path.join(folder, name);
}

/** The path of a .vsix of an extension that needs no building, given relative to the repository. */
export async function packageAsItIs(source) {
  await installNodePackages();
  const build = (folder) => pack(path.join(ROOT, source), path.join(folder, "extension.vsix"), "--skip-license");
  return path.join(await built("vsix", fingerprint([THIS_FILE, source]), build), "extension.vsix");
}

function pack(folder, vsix, ...more) {
  // With no repository to point them at, vsce refuses a README that has relative links.
  const flags = ["--no-dependencies", "--allow-missing-repository"];
  return run(nodeTool("vsce"), ["package", ...flags, ...more, "--out", vsix], { cwd: folder, quiet: true });
}

async function bundle(outdir) {
  const { build } = await import("esbuild");
  const common = { absWorkingDir: ROOT, outdir, bundle: true, minify: true, logLevel: "warning" };
  const host = { platform: "node", target: "node20", external: ["vscode"], keepNames: true };
  await build({ ...common, ...host, entryPoints: ["extension/extension.ts"] });
  // Each `NAME.page.tsx` is the script of one webview.
  const pages = { entryPoints: ["extension/webview/*.page.tsx"], target: "es2022", loader: { ".ttf": "file" } };
  await build({ ...common, ...pages });
}

function freezeSidecar() {
  const entry = "sidecar/rulescope/__main__.py";
  return built("sidecar", fingerprint([THIS_FILE, PYTHON_LOCK, "sidecar"]), async (folder) => {
    console.log("Freezing the sidecar…");
    const work = path.join(folder, "work");
    const args = [
      ...[path.join(ROOT, entry), "--name", "rulescope", "--onedir", "--paths", path.join(ROOT, "sidecar")],
      // Agents and commands are imported by name, which PyInstaller cannot see.
      ...["--collect-submodules", "rulescope", "--collect-data", "rulescope"],
      ...NOT_FROZEN.flatMap((module) => ["--exclude-module", module]),
      ...(process.platform === "linux" ? ["--strip"] : []),
      ...["--distpath", folder, "--workpath", work, "--specpath", work],
    ];
    await run(pythonTool("pyinstaller"), args, { quiet: true, env: { ...process.env, PYINSTALLER_CONFIG_DIR: work } });
    fs.rmSync(work, { recursive: true });
  });
}
