// Calls Rulescope's tool and API with the files in `calls.json`, and writes what they gave to `answers.json`.
const fs = require("node:fs");
const path = require("node:path");
const vscode = require("vscode");

async function call() {
  const folder = vscode.workspace.workspaceFolders[0].uri;
  const beside = (name) => path.join(folder.fsPath, "..", name);
  const files = JSON.parse(fs.readFileSync(beside("calls.json"), "utf8"));

  const result = await vscode.lm.invokeTool("rulescope_projectRules", { input: { files } });

  /** @type {import("../../../extension/api").RulescopeApi} */
  const api = await vscode.extensions.getExtension("rulescope.rulescope").activate();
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

exports.activate = () => void vscode.commands.registerCommand("caller.call", call);
