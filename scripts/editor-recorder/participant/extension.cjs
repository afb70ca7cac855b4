// Sends a request for each list of files in `~/questions.json`, and writes what each came with to `~/answers.json`.
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const vscode = require("vscode");

const MODEL = {
  id: "mock",
  name: "Mock",
  family: "mock",
  version: "1",
  maxInputTokens: 128_000,
  maxOutputTokens: 1000,
  capabilities: { toolCalling: true },
  isDefault: true,
  isUserSelectable: true,
};

const answers = [];

exports.activate = () => {
  vscode.lm.registerLanguageModelChatProvider("tests", {
    provideLanguageModelChatInformation: () => [MODEL],
    provideLanguageModelChatResponse: async () => {},
    provideTokenCount: async () => 0,
  });
  vscode.lm.registerTool("tests_readFile", { invoke: () => new vscode.LanguageModelToolResult([]) });
  vscode.chat.createChatParticipant("tests.participant", (request) => {
    answers.push(request.references.map(({ id, value }) => ({ id, value: value.fsPath ?? value })));
  });
  // A request waits for this function to return.
  void ask();
};

async function ask() {
  await vscode.lm.selectChatModels({ vendor: "tests" });
  for (const files of JSON.parse(fs.readFileSync(path.join(os.homedir(), "questions.json"), "utf8"))) {
    const attachFiles = files.map((file) => vscode.Uri.file(file));
    const request = { query: "Do the task.", mode: "agent", attachFiles, blockOnResponse: true };
    await vscode.commands.executeCommand("workbench.action.chat.open", request);
  }
  fs.writeFileSync(path.join(os.homedir(), "answers.tmp"), JSON.stringify(answers));
  fs.renameSync(path.join(os.homedir(), "answers.tmp"), path.join(os.homedir(), "answers.json"));
}
