// Tells the sidecar what LSP does not: the active file, which documents are unsaved, and what the user allows.
import { Disposable, Uri, window, workspace, type Tab } from "vscode";
import type { TranscriptConsent } from "./consent";
import type { EditorState, Notifications } from "./protocol";

type Notify = <M extends "editorState" | "refresh">(method: M, params: Notifications[M]) => void;

export class EditorWatcher extends Disposable {
  state: EditorState;
  /** The files that were opened from our own views since the active file last changed. */
  private readonly asides = new Set<string | undefined>();

  constructor(
    private readonly consent: TranscriptConsent,
    notify: Notify,
  ) {
    super(() => listeners.forEach((listener) => void listener.dispose()));
    this.state = this.currentState(null);
    const update = () => {
      const state = this.currentState(this.state.activeFile);
      if (JSON.stringify(state) !== JSON.stringify(this.state)) notify("editorState", (this.state = state));
    };
    let focused = window.state.focused;
    const listeners = [
      window.tabGroups.onDidChangeTabGroups(update),
      window.tabGroups.onDidChangeTabs(({ closed }) => {
        for (const tab of closed) this.asides.delete(fileOf(tab));
        update();
      }),
      workspace.onDidChangeTextDocument(update),
      workspace.onDidSaveTextDocument(update),
      workspace.onDidOpenTextDocument(update),
      workspace.onDidCloseTextDocument(update),
      workspace.onDidGrantWorkspaceTrust(update),
      consent.onDidChange(update),
      window.onDidChangeWindowState((state) => {
        update();
        if (state.focused && !focused) notify("refresh", {});
        focused = state.focused;
      }),
    ];
  }

  /** A look at this file, which is about to open, is to leave the views on the file that they are about. */
  setAside(file: Uri): void {
    this.asides.add(file.toString());
  }

  private currentState(previousFile: string | null): EditorState {
    const { all, activeTabGroup } = window.tabGroups;
    let activeFile = all.some((group) => group.tabs.length > 0) ? previousFile : null;
    // The prompt and the settings are not files. Looking at one leaves the views as they were.
    const shown = fileOf(activeTabGroup.activeTab);
    if (shown && !this.asides.has(shown)) activeFile = shown;
    if (activeFile !== previousFile && activeFile) this.asides.clear();
    return {
      activeFile,
      unsaved: workspace.textDocuments
        .filter((document) => document.isDirty && document.uri.scheme === "file")
        .map((document) => document.uri.toString()),
      trusted: workspace.isTrusted,
      readsTranscripts: this.consent.isGiven,
    };
  }
}

/** The address of a tab's file, be it text, a notebook, an image, a diff or a merge. */
export function fileOf(tab: Tab | undefined): string | undefined {
  const { uri, modified, result } = (tab?.input ?? {}) as Record<string, unknown>;
  const address = uri ?? modified ?? result;
  // A staged change has the file's own path, under git's scheme.
  if (address instanceof Uri && ["file", "git"].includes(address.scheme)) return Uri.file(address.fsPath).toString();
}
