// Tells the sidecar what LSP does not: the active file, which documents are unsaved, and what the user allows.
import { Disposable, window, workspace } from "vscode";
import type { EditorState, Notifications } from "./protocol";
import { readsTranscripts } from "./settings";

type Notify = <M extends "editorState" | "refresh">(method: M, params: Notifications[M]) => void;

export class EditorWatcher extends Disposable {
  state = currentState(null);

  constructor(notify: Notify) {
    const update = () => {
      const state = currentState(this.state.activeFile);
      if (JSON.stringify(state) !== JSON.stringify(this.state)) notify("editorState", (this.state = state));
    };
    let focused = window.state.focused;
    const listeners = [
      window.onDidChangeActiveTextEditor(update),
      window.tabGroups.onDidChangeTabs(update),
      workspace.onDidChangeTextDocument(update),
      workspace.onDidSaveTextDocument(update),
      workspace.onDidOpenTextDocument(update),
      workspace.onDidCloseTextDocument(update),
      workspace.onDidGrantWorkspaceTrust(update),
      workspace.onDidChangeConfiguration(update),
      window.onDidChangeWindowState((state) => {
        if (state.focused && !focused) notify("refresh", {});
        focused = state.focused;
      }),
    ];
    super(() => listeners.forEach((listener) => void listener.dispose()));
  }
}

function currentState(previousFile: string | null): EditorState {
  const active = window.activeTextEditor?.document.uri;
  // The prompt, the log and the settings are not files. Looking at one leaves the panel on the file it was about.
  const anythingIsOpen = window.tabGroups.all.some((group) => group.tabs.length > 0);
  return {
    activeFile: active?.scheme === "file" ? active.toString() : anythingIsOpen ? previousFile : null,
    unsaved: workspace.textDocuments
      .filter((document) => document.isDirty && document.uri.scheme === "file")
      .map((document) => document.uri.toString()),
    trusted: workspace.isTrusted,
    readsTranscripts: readsTranscripts(),
  };
}
