// The commands behind the CodeLens and the quick fixes, and the tab "Compare agents".
import { Uri, commands, window } from "vscode";
import { pick } from "../pickers";
import { withoutLinks } from "../plain-text";
import type { Feature, Sidecar } from "../sidecar";
import { registerCompareTab } from "./compare-tab";
import type { FixChoice } from "./protocol";
import { registerSuggestions } from "./suggest";
import { registerSync } from "./sync";
import { registerUndo } from "./undo";

export const registerLanguage: Feature = (sidecar, context) => [
  ...registerCompareTab(sidecar, context),
  ...registerSuggestions(sidecar, context),
  ...registerUndo(sidecar, context),
  ...registerSync(sidecar, context),
  commands.registerCommand("rulescope.showAudience", (uri?: string | Uri) => showAudience(sidecar, uri)),
  commands.registerCommand("rulescope.chooseFix", async (question: string, choices: FixChoice[]) => {
    const choice = await pick(choices, question);
    if (choice) await commands.executeCommand(choice.command, ...choice.arguments);
  }),
];

async function showAudience(sidecar: Sidecar, given: string | Uri | undefined): Promise<void> {
  const uri = (given ?? window.activeTextEditor?.document.uri)?.toString();
  const audience = uri && (await sidecar.request("audience", { uri }));
  if (!audience) return void window.showInformationMessage("Open a folder, and a rule file in it, first.");
  const agent = await pick(audience.agents, audience.question);
  if (!agent) return;
  // A picker cuts a long reason short, so an agent without files gets its reason in full.
  if (agent.files.length === 0)
    return void window.showInformationMessage(withoutLinks(`${agent.question}. ${agent.detail}`));
  const file = await pick(agent.files, agent.question);
  if (file?.value) await commands.executeCommand("vscode.open", Uri.parse(file.value));
}
