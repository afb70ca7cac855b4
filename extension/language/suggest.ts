// Opens completion when a line is begun and the sidecar has a key to offer. In Markdown, VS Code waits to be asked.
import { commands, window, workspace, type TextDocumentChangeEvent } from "vscode";
import type { Feature } from "../sidecar";

export const registerSuggestions: Feature = (sidecar) => {
  async function offer({ document, contentChanges: [change], reason }: TextDocumentChangeEvent): Promise<void> {
    const editor = window.activeTextEditor;
    if (editor?.document !== document || reason !== undefined) return;
    if (change?.range.start.character !== 0 || !/^\w$/.test(change.text)) return;
    if (!workspace.getConfiguration("editor", document).get("suggestOnTriggerCharacters")) return;
    const { line } = change.range.start;
    const offered = (await sidecar.connection?.completions(document, change.range.start)) ?? [];
    // More may have been typed meanwhile.
    const cursor = editor.selection.active;
    const typed = document.lineAt(cursor).text.slice(0, cursor.character);
    const isWanted = typed && offered.some((label) => label.startsWith(typed) && label !== typed);
    if (isWanted && cursor.line === line && window.activeTextEditor === editor)
      await commands.executeCommand("editor.action.triggerSuggest", { auto: true });
  }

  return [
    workspace.onDidChangeTextDocument((event) => void offer(event).catch((error: Error) => sidecar.log.error(error))),
  ];
};
