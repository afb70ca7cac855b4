// Starts the sidecar and connects each feature to it.
import type { ExtensionContext } from "vscode";
import { registerCommands } from "./commands";
import { registerLanguage } from "./language";
import { Sidecar, type Feature } from "./sidecar";
import { registerContextView } from "./views/context";
import { registerCuts } from "./views/cuts";
import { registerPrompt } from "./views/prompt";
import { registerRulesTree } from "./views/rules";
import { registerStatusBar } from "./views/status-bar";

const FEATURES: Feature[] = [
  registerCommands,
  registerContextView,
  registerCuts,
  registerLanguage,
  registerPrompt,
  registerRulesTree,
  registerStatusBar,
];

let sidecar: Sidecar | undefined;

export function activate(context: ExtensionContext): void {
  sidecar = new Sidecar(context);
  for (const register of FEATURES) context.subscriptions.push(...register(sidecar, context));
  void sidecar.restart();
}

export async function deactivate(): Promise<void> {
  await sidecar?.stop();
}
