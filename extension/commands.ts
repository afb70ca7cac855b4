// The commands that choose what the panel is about, play the simulated run, and look after the sidecar.
import { ConfigurationTarget, Range, Uri, WorkspaceEdit, commands, window, workspace } from "vscode";
import { agrees, askForFolder, pick, pickOrBrowse } from "./pickers";
import { withoutIcons } from "./plain-text";
import type { Move, Place } from "./protocol";
import type { Feature, Sidecar } from "./sidecar";

export const registerCommands: Feature = (sidecar) =>
  Object.entries({
    selectAgent: (agent?: unknown) => selectAgent(sidecar, agent),
    selectSubagent: () => selectSubagent(sidecar),
    selectStartFolder: () => selectStartFolder(sidecar),
    selectAddedFolders,
    createRuleFile: () => createRuleFile(sidecar),
    open: (place: Place) => open(sidecar, place),
    play: (move: Move) => sidecar.command("play", move),
    compact: () => sidecar.command("play", { action: "compact" }),
    newRun: () => sidecar.command("play", { action: "restart" }),
    restart: () => sidecar.restart(),
    showLog: () => sidecar.log.show(),
    dismissMessage: () => sidecar.dismissMessage(),
  }).map(([name, handler]) => commands.registerCommand(`rulescope.${name}`, handler));

async function selectAgent(sidecar: Sidecar, given: unknown): Promise<void> {
  const ask = async () => (await pick(await sidecar.request("agents", {}), "Whose rules should be shown?"))?.value;
  const agent = typeof given === "string" ? given : await ask();
  if (agent) sidecar.command("selectAgent", { agent });
}

async function selectSubagent(sidecar: Sidecar): Promise<void> {
  const subagents = await sidecar.request("subagents", {});
  if (subagents.length === 0) return askForFolder();
  const choice = await pick(subagents, "Whose context should be shown?");
  if (choice) sidecar.command("selectSubagent", { subagent: choice.value });
}

async function selectStartFolder(sidecar: Sidecar): Promise<void> {
  const folders = await sidecar.request("startFolders", {});
  if (folders.length === 0) return askForFolder();
  const defaultUri = workspace.workspaceFolders?.[0]?.uri;
  const uri = await pickOrBrowse(folders, "Where does the agent start?", { defaultUri });
  if (uri !== undefined) sidecar.command("selectStartFolder", { uri });
}

async function selectAddedFolders(folders: { value: string; label: string }[]): Promise<void> {
  const items = folders.map(({ value, label }) => {
    const settings = workspace.getConfiguration("rulescope", Uri.parse(value));
    return { settings, label: withoutIcons(label), picked: settings.get("addDir") === true };
  });
  const placeHolder = "Which folders do you pass with --add-dir? This sets rulescope.addDir in each one.";
  const chosen = await window.showQuickPick(items, { placeHolder, canPickMany: true });
  if (!chosen) return;
  for (const { settings, picked } of items.filter((item) => item.picked !== chosen.includes(item)))
    await settings.update("addDir", !picked, ConfigurationTarget.WorkspaceFolder);
}

async function createRuleFile(sidecar: Sidecar): Promise<void> {
  const files = await sidecar.request("newRuleFiles", {});
  if (files.length === 0) return askForFolder();
  const file = files.length === 1 ? files[0] : await pick(files, "In which folder?");
  if (!file?.value) return;
  const uri = Uri.parse(file.value);
  if (file.text !== null) {
    const edit = new WorkspaceEdit();
    edit.createFile(uri, { ignoreIfExists: true, contents: Buffer.from(file.text) });
    await workspace.applyEdit(edit);
  }
  await commands.executeCommand("vscode.open", uri);
}

async function open(sidecar: Sidecar, { uri, line, character, consent }: Place): Promise<void> {
  if (consent && !(await agrees(consent))) return;
  const [file, column] = [Uri.parse(uri), character ?? 0];
  const options = line === null ? {} : { selection: new Range(line, column, line, column) };
  sidecar.editor.setAside(file);
  await commands.executeCommand("vscode.open", file, options);
}
