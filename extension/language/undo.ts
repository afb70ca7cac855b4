// A repair of several files is written by the sidecar. This keeps the editor's tabs and its Undo in step with that.
import { TabInputText, Uri, commands, window, workspace, type TextDocumentChangeEvent } from "vscode";
import type { Feature } from "../sidecar";

const REVERT = "workbench.action.files.revert";
const normalised = (uris: string[]) => uris.map((uri) => Uri.parse(uri).toString());

export const registerUndo: Feature = (sidecar) => {
  let hasWritten = false;

  async function follow({ document, reason }: TextDocumentChangeEvent): Promise<void> {
    // Only an undo or a redo has a reason.
    if (!hasWritten || reason === undefined || document.uri.scheme !== "file") return;
    const version = document.version;
    const followed = await sidecar.ask("followUndo", { uri: document.uri.toString(), text: document.getText() });
    // The disk now holds this very text. Without reading it again, the editor would refuse to save over it.
    if (followed && document.version === version && window.activeTextEditor?.document === document)
      await commands.executeCommand(REVERT);
  }

  /** A save that came before the editor's own reload would be refused as out of date. */
  async function reloadActive(rewritten: string[]): Promise<void> {
    const isStale = (document = window.activeTextEditor?.document) =>
      document && !document.isDirty && rewritten.includes(document.uri.toString());
    if (!isStale()) return;
    // With the focus in Open Editors, a revert would act on the selection there, and drop unsaved text.
    if (workspace.textDocuments.some((document) => document.isDirty))
      await commands.executeCommand("workbench.action.focusActiveEditorGroup");
    if (isStale()) await commands.executeCommand(REVERT);
  }

  return [
    commands.registerCommand("rulescope.undoRepair", () => sidecar.request("undoRepair", {})),
    workspace.onDidChangeTextDocument((event) => void follow(event).catch((error: Error) => sidecar.log.error(error))),
    sidecar.onDidWrite(({ gone, rewritten }) => {
      hasWritten = true;
      reloadActive(normalised(rewritten)).catch((error: Error) => sidecar.log.error(error));
      // Saving the tab of a file that has been renamed would bring the old name back.
      const names = normalised(gone);
      const tabs = window.tabGroups.all.flatMap((group) => group.tabs);
      const stale = tabs.filter(({ input }) => input instanceof TabInputText && names.includes(input.uri.toString()));
      void window.tabGroups.close(stale.filter((tab) => !tab.isDirty));
    }),
  ];
};
