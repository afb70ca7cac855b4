// A second extension, which does for the tests what only an extension can.
const fs = require("node:fs");
const path = require("node:path");
const vscode = require("vscode");

const beside = (name) => path.join(vscode.workspace.workspaceFolders[0].uri.fsPath, "..", name);
const rulescope = () => vscode.extensions.getExtension("rulescope.rulescope").activate();

/** Calls the tool and the API with the files in `calls.json`, and writes what they gave to `answers.json`. */
async function call() {
  const folder = vscode.workspace.workspaceFolders[0].uri;
  const files = JSON.parse(fs.readFileSync(beside("calls.json"), "utf8"));

  const result = await vscode.lm.invokeTool("rulescope_projectRules", { input: { files } });

  /** @type {import("../../../extension/api").RulescopeApi} */
  const api = await rulescope();
  const rules = await api.loadRules(files.map((file) => vscode.Uri.joinPath(folder, file)));
  await api.postChip("Test agent", rules);

  const answers = {
    tool: result.content.map((part) => part.value).join(""),
    version: api.version,
    rules: { ...rules, files: rules.files.map((file) => file.uri.fsPath) },
    refusal: await api.loadRules("src").catch((error) => error.message),
  };
  fs.writeFileSync(beside("answers.json"), JSON.stringify(answers));
}

/** Readies the window for the next test, and then writes `reset`. */
async function reset() {
  const run = vscode.commands.executeCommand;
  await run("rulescope.selectAgent", "default");
  while (vscode.window.tabGroups.all.some((group) => group.tabs.length > 0))
    await run("workbench.action.revertAndCloseActiveEditor");
  await run("workbench.action.closePanel");
  await run("notifications.clearAll");
  const api = await rulescope();
  // An answer comes after the panel that stores the choice of agent, and then after the new sidecar's first.
  await api.loadRules();
  await run("rulescope.restart");
  await api.loadRules();
  fs.writeFileSync(beside("reset"), "");
}

exports.activate = () => {
  vscode.commands.registerCommand("caller.call", call);
  vscode.commands.registerCommand("caller.reset", reset);
};
