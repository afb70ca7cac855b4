// Shows the text that the agent receives as a read-only document that stays current, and copies it.
import { EventEmitter, Uri, commands, env, window, workspace } from "vscode";
import { withoutIcons } from "../plain-text";
import type { Feature } from "../sidecar";

const PROMPT = Uri.from({ scheme: "rulescope-prompt", path: "/Prompt.md" });
const CONFIRMATION_MS = 4000;

export const registerPrompt: Feature = (sidecar) => {
  const changed = new EventEmitter<Uri>();
  return [
    changed,
    // VS Code asks again only while the document is open.
    sidecar.onDidChange(() => changed.fire(PROMPT)),
    workspace.registerTextDocumentContentProvider(PROMPT.scheme, {
      onDidChange: changed.event,
      provideTextDocumentContent: async () => {
        if (sidecar.health.status !== "running") return sidecar.health.message ?? "Rulescope is starting.";
        const { text, summary } = await sidecar.request("prompt", {});
        return text || summary;
      },
    }),
    commands.registerCommand("rulescope.showPrompt", () => window.showTextDocument(PROMPT, { preview: false })),
    commands.registerCommand("rulescope.copyPrompt", async () => {
      const { text, summary } = await sidecar.request("prompt", {});
      if (text) await env.clipboard.writeText(text);
      window.setStatusBarMessage(withoutIcons(text ? `Copied. ${summary}` : summary), CONFIRMATION_MS);
    }),
  ];
};
