// Starts the sidecar and connects each feature to it.
import type { ExtensionContext } from "vscode";
import type { RulescopeApi } from "./api";
import { registerCommands } from "./commands";
import { createApi, registerTool } from "./handover/api";
import { registerGuardrails } from "./handover/guardrails";
import { registerTask } from "./handover/task";
import { registerLanguage } from "./language";
import { Sidecar, type Feature } from "./sidecar";
import { registerContextView } from "./views/context";
import { registerCuts } from "./views/cuts";
import { registerPluginSteps } from "./views/plugin";
import { registerPrompt } from "./views/prompt";
import { registerRulesTree } from "./views/rules";
import { registerRuns } from "./views/runs";
import { registerStatusBar } from "./views/status-bar";

const FEATURES: Feature[] = [
  registerCommands,
  registerContextView,
  registerCuts,
  registerGuardrails,
  registerLanguage,
  registerPluginSteps,
  registerPrompt,
  registerRulesTree,
  registerRuns,
  registerStatusBar,
  registerTask,
  registerTool,
];

let sidecar: Sidecar | undefined;

export function activate(context: ExtensionContext): RulescopeApi {
  sidecar = new Sidecar(context);
  for (const register of FEATURES) context.subscriptions.push(...register(sidecar, context));
  void sidecar.restart();
  return createApi(sidecar);
}

export async function deactivate(): Promise<void> {
  await sidecar?.stop();
}
