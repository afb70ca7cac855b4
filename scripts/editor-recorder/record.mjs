// Records what VS Code's Local harness attaches to a chat request, in code-server on loopback: `record.mjs [FILE]`.
// FILE holds scenarios as the conformance suite does, and gets their results. A path in `read` is attached to a request.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { addressOf, startCodeServer } from "../lib/code-server.mjs";
import { installChromium } from "../lib/setup.mjs";
import { packageAsItIs } from "../lib/vsix.mjs";

const STORED = "tests/recordings/editor/copilot.json";
const [HOME, WORKSPACE] = ["/home/user", "/srv/outer/parent/repo"];
// VS Code's description of an AGENTS.md.
const OWN_WORDS = /<description>Instructions for .*\n(?=<file>.*\/agents\.md<)/i;
const PATIENCE_MS = 180_000;
const SETTINGS = { "security.workspace.trust.enabled": false, "workbench.startupEditor": "none", "git.enabled": false };

const file = process.argv[2] ?? STORED;
const recording = JSON.parse(fs.readFileSync(file, "utf8"));
// This folder stands for the root of the disk.
const top = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "rulescope-")));
process.on("exit", () => fs.rmSync(top, { recursive: true, force: true, maxRetries: 3 }));
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => process.exit(1));
const [home, workspace] = [top + HOME, top + WORKSPACE];

function locate(name) {
  const found = name.startsWith("~/") ? path.join(home, name.slice(2)) : path.join(workspace, name);
  if (!found.startsWith(top + path.sep)) throw new Error(`${name} lies outside the scratch folder.`);
  return found;
}

function create(name, make) {
  fs.mkdirSync(path.dirname(locate(name)), { recursive: true });
  make(locate(name));
}

/** Lays out a scenario, in place of the last one. The links come last, so that nothing is written through one. */
function furnish(scenario, profile) {
  const users = fs.readdirSync(home).filter((name) => name !== ".config");
  for (const old of [`${top}/srv`, `${profile}/User/prompts`, ...users.map((name) => path.join(home, name))])
    fs.rmSync(old, { recursive: true, force: true });
  const settings = "~/.config/Code/User/settings.json";
  const files = {
    ...(scenario.git === false ? {} : { ".git/HEAD": "ref: refs/heads/main\n" }),
    ...Object.fromEntries((scenario.read ?? []).map((name) => [name, ""])),
    ...Object.fromEntries(Object.entries(scenario.home ?? {}).map(([name, text]) => [`~/${name}`, text])),
    ...scenario.files,
    "~/questions.json": JSON.stringify([[], ...(scenario.read ?? []).map((name) => [locate(name)])]),
  };
  files[settings] = JSON.stringify({ ...SETTINGS, ...JSON.parse(files[settings] ?? "{}") });
  for (const [name, text] of Object.entries(files)) create(name, (at) => fs.writeFileSync(at, text));
  for (const [name, target] of Object.entries(scenario.symlinks ?? {}))
    create(name, (at) => fs.symlinkSync(target, at));
}

/** The files of one request, and the entries of its list. Their order varies. The sentences around those are VS Code's, and are left out. */
function summary(references) {
  const plain = (text) => text.replaceAll(top, "");
  const list = references.find(({ id }) => id === "vscode.customizations.index");
  const entries = list?.value.match(/^<(instruction|skill)>$[^]*?^<\/\1>$/gm) ?? [];
  const attached = references.filter(({ id }) => id.startsWith("vscode.instructions.file"));
  return {
    attached: attached.map(({ value }) => plain(value)).sort(),
    listed: entries.map((entry) => plain(entry).replace(OWN_WORDS, "")).sort(),
  };
}

const [vsix, executablePath] = await Promise.all([
  packageAsItIs("scripts/editor-recorder/participant"),
  installChromium(),
]);
const { chromium } = await import("@playwright/test");
const profile = path.join(home, ".config/Code");
const env = { PATH: process.env.PATH, HOME: home, LANG: "C.UTF-8", XDG_DATA_HOME: `${top}/data` };
const server = await startCodeServer({ vsix, profile, settings: SETTINGS, env });
const offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1";
const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", offline] });
try {
  for (const scenario of recording.scenarios) {
    furnish(scenario, profile);
    const page = await browser.newPage();
    await page.goto(addressOf(server.url, workspace), { timeout: PATIENCE_MS });
    const [answers, deadline] = [path.join(home, "answers.json"), Date.now() + PATIENCE_MS];
    while (!fs.existsSync(answers)) {
      if (Date.now() > deadline) throw new Error(`${scenario.id}: the participant got no request.`);
      await sleep(200);
    }
    const requests = JSON.parse(fs.readFileSync(answers, "utf8")).map(summary);
    scenario.attached = requests.map((request) => request.attached);
    scenario.listed = requests[0].listed;
    await page.close();
    fs.writeFileSync(file, `${JSON.stringify(recording, null, 1)}\n`);
    console.log(`${scenario.id}: ${scenario.attached.map((files) => files.length).join(", ")} attached`);
  }
} finally {
  await browser.close();
  await server.stop();
}
