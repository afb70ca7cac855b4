// The run picker, the consent to read transcripts, and the Across Runs tree.
import { commands, window } from "vscode";
import { READ_TRANSCRIPTS } from "../consent";
import { agrees, askForFolder, pick } from "../pickers";
import type { Feature, Sidecar } from "../sidecar";
import { showTree } from "./rules";

export const registerRuns: Feature = (sidecar) => {
  const { view, disposables } = showTree("rulescope.acrossRuns", sidecar, (panel) => panel.acrossRuns?.groups);
  // Every transcript is read for these figures, so the sidecar works them out only while they can be seen.
  const tellVisibility = () => sidecar.notify("showAcrossRuns", { visible: view.visible });
  return [
    ...disposables,
    view.onDidChangeVisibility(tellVisibility),
    sidecar.onDidChange(() => {
      view.message = sidecar.panel?.acrossRuns?.message;
      // A new sidecar has not been told.
      if (view.visible && sidecar.panel?.acrossRuns === null) tellVisibility();
    }),
    commands.registerCommand("rulescope.selectRun", () => selectRun(sidecar)),
    commands.registerCommand("rulescope.stopReadingTranscripts", () => allowReading(sidecar, false)),
  ];
};

async function selectRun(sidecar: Sidecar): Promise<void> {
  const runs = await window.withProgress({ location: { viewId: "rulescope.context" } }, () =>
    sidecar.request("runs", {}),
  );
  if (runs.length === 0) return askForFolder();
  const run = await pick(runs, "Which run should the timeline show?");
  if (!run) return;
  if (run.consent) {
    if (!(await agrees(run.consent))) return;
    await allowReading(sidecar, true);
  }
  sidecar.command("selectRun", { run: run.value });
}

async function allowReading({ consent }: Sidecar, allowed: boolean): Promise<void> {
  await consent.set(allowed);
  // Where a remote machine's settings have the key, VS Code writes there, and there it has no effect.
  if (consent.isGiven === allowed) return;
  void window.showWarningMessage(`${READ_TRANSCRIPTS} was not changed. Remove it from the remote settings first.`);
}
