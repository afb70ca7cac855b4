// Runs the installed extension's own program, to find a module or a data file that freezing left behind.
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "@playwright/test";
import { pythonTool } from "../../scripts/lib/setup.mjs";
import { layOut } from "./transcripts";
import { RUN, installed } from "./workbench";

// A program prints through other libraries when a person is looking.
const ON_A_TERMINAL = "import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))";

const FILES = {
  "AGENTS.md": "# Rules\n\nSee [notes](docs/a.md).\n",
  ".cursor/rules/日本語.mdc": "---\nglobs: ['**/*.{ts,go}']\n---\nWide names.\n",
  ".github/instructions/ts.instructions.md": "---\napplyTo: '**/*.ts'\n---\nTypes.\n",
  ".coddy/rules/go.mdc": "---\nglobs: '**/*.ts'\n---\nErrors.\n",
  ".gemini/settings.json": "{ /* A comment. */ }",
  "opencode.json": '{ "instructions": ["docs/*.md"] }',
  ".gitignore": "build/\n",
};

// An editor that has anything an extension asks for, but for chat tools.
const WITHOUT_TOOLS = `
const Module = require("node:module");
const given = { lm: eval(process.argv[2]), then: undefined, fsPath: process.cwd(), [Symbol.toPrimitive]: () => "" };
const anything = new Proxy(function () {}, {
  get: (target, key) => (key in given ? given[key] : key === "prototype" ? target[key] : anything),
  set: () => true,
  apply: () => anything,
  construct: (target, args, kind) => (kind === anything ? anything : Object.create(kind.prototype)),
});
const load = Module._load;
Module._load = (name, ...rest) => (name === "vscode" ? anything : load(name, ...rest));
console.log(String(require(process.argv[1]).activate(anything).version));
process.exit();`;

test("the extension activates in an editor that has no chat tools", () => {
  for (const lm of ["undefined", "({})"]) {
    const args = ["-e", WITHOUT_TOOLS, path.join(installed(), "out/extension.js"), lm];
    expect(execFileSync(process.execPath, args, { cwd: RUN.scratch, encoding: "utf8" })).toBe("1\n");
  }
});

test("every subcommand, and the plugin, work from the installed extension alone", () => {
  const extension = installed();
  const program = path.join(extension, "bin/rulescope");
  const scratch = fs.mkdtempSync(path.join(RUN.scratch, "packaged-"));
  const [cwd, home] = [path.join(scratch, "project"), path.join(scratch, "home")];
  const env = { PATH: process.env.PATH, HOME: home, RULESCOPE_SYSTEM_ROOT: home, LANG: "C.UTF-8", TERM: "xterm" };
  const git = (...args: string[]) =>
    execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", ...args], { cwd, env });

  const { file, lines } = layOut("claude-rules", cwd, home);
  fs.writeFileSync(file, lines.join(""));
  fs.rmSync(path.join(cwd, ".git"), { recursive: true });
  git("init", "--quiet");
  git("add", ".");
  git("commit", "--message", "First");
  for (const [name, text] of Object.entries(FILES)) {
    fs.mkdirSync(path.dirname(path.join(cwd, name)), { recursive: true });
    fs.writeFileSync(path.join(cwd, name), text);
  }

  const calls: [string, RegExp][] = [
    ["show api/x.ts", /AGENTS\.md/],
    ["prompt", /PROJECT RULES/],
    ["list --agent cursor", /日本語/],
    ["compare api/x.ts", /codex/i],
    ["who AGENTS.md", /codex/i],
    ["check", /CLAUDE\.md/],
    ["index", /ts\.md/],
    ["sync --dry-run", /would change/],
    ["diff HEAD", /AGENTS\.md/],
    ["guardrails --enable", /Guardrails are on/],
    ["repos add team .", /team/],
    ["runs", /never fired/],
  ];
  for (const [call, expected] of calls) {
    const args = ["-c", ON_A_TERMINAL, program, ...call.split(" ")];
    const { status, stdout } = spawnSync(pythonTool("python"), args, { cwd, env, encoding: "utf8" });
    expect(stdout, call).not.toMatch(/Traceback|No module named/);
    expect(stdout, call).toMatch(expected);
    expect(status, call).toBeLessThan(2);
  }
  // The plugin runs `hook` below, and every other browser test runs `serve`.
  const offered = execFileSync(program, ["--help"], { env, encoding: "utf8" }).match(/(?<=^ {4})\w+/gm);
  expect(new Set(offered)).toEqual(new Set([...calls.map(([call]) => call.split(" ")[0]), "hook", "serve"]));

  const marketplace = fs.readFileSync(path.join(extension, ".claude-plugin/marketplace.json"), "utf8");
  const plugin = path.join(extension, (JSON.parse(marketplace) as { plugins: [{ source: string }] }).plugins[0].source);
  for (const shipped of [".claude-plugin/plugin.json", "hooks/hooks.json", "../api.d.ts"])
    expect(fs.existsSync(path.join(plugin, shipped)), shipped).toBe(true);
  const write = { file_path: path.join(cwd, "new/CLAUDE.md"), content: "Use tabs.\nRun the tests.\n" };
  const answer = execFileSync("bash", [path.join(plugin, "hooks/prefilter.sh"), "write"], {
    input: JSON.stringify({
      session_id: "s",
      cwd,
      hook_event_name: "PreToolUse",
      tool_name: "Write",
      tool_input: write,
    }),
    env: {
      ...env,
      RULESCOPE_COMMAND: program,
      CLAUDE_PLUGIN_ROOT: plugin,
      CLAUDE_PLUGIN_DATA: path.join(home, "data"),
    },
    encoding: "utf8",
  });
  expect(answer).toContain('"deny"');
  expect(fs.readFileSync(/\/[^\s"`]+rubric\.md/.exec(answer)![0], "utf8")).toContain("AGENTS.md");
});
