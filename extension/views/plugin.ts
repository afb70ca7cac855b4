// Shows the sidecar's steps for installing the plugin that the extension carries.
import { Uri, commands, workspace } from "vscode";
import type { Feature } from "../sidecar";

const STEPS = Uri.from({ scheme: "rulescope-plugin", path: "/Plugin.md" });

export const registerPluginSteps: Feature = (sidecar, context) => [
  workspace.registerTextDocumentContentProvider(STEPS.scheme, {
    provideTextDocumentContent: () => sidecar.request("pluginSteps", { extension: context.extensionUri.toString() }),
  }),
  commands.registerCommand("rulescope.showPluginSteps", () => commands.executeCommand("markdown.showPreview", STEPS)),
];
