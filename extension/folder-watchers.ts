// Watches the single folders that the sidecar names. sidecar/rulescope/lsp/new_folders.py says why.
import fs from "node:fs";
import path from "node:path";
import { Uri } from "vscode";
import { FileChangeType, type FileEvent } from "vscode-languageclient/node";
import type { FolderWatch } from "./protocol";

// Writing a file makes several events, and a build makes thousands.
const BURST_MS = 75;

export class FolderWatchers {
  private readonly watchers = new Map<string, fs.FSWatcher>();
  /** Whether each path came or went, rather than only changed. */
  private readonly pending = new Map<string, boolean>();

  constructor(private readonly report: (changes: FileEvent[]) => void) {}

  set({ uri, watch, names, known }: FolderWatch): void {
    const folder = Uri.parse(uri).fsPath;
    this.watchers.get(folder)?.close();
    this.watchers.delete(folder);
    if (!watch) return;
    const note = (kind: string, name: string | null) => {
      if (name && (!names || names.includes(name))) this.note(path.join(folder, name), kind === "rename");
    };
    try {
      const watcher = fs.watch(folder, note).on("error", () => watcher.close());
      this.watchers.set(folder, watcher);
      // Whatever is there already came before anyone was watching.
      if (!known) for (const name of fs.readdirSync(folder)) note("rename", name);
    } catch {
      // It has gone again, or the system has no watch to spare.
    }
  }

  close(): void {
    for (const watcher of this.watchers.values()) watcher.close();
  }

  private note(file: string, cameOrWent: boolean): void {
    if (this.pending.size === 0) setTimeout(() => this.flush(), BURST_MS);
    this.pending.set(file, cameOrWent || (this.pending.get(file) ?? false));
  }

  private flush(): void {
    const changes = [...this.pending].map(([file, cameOrWent]): FileEvent => ({
      uri: Uri.file(file).toString(),
      type: !cameOrWent
        ? FileChangeType.Changed
        : fs.existsSync(file)
          ? FileChangeType.Created
          : FileChangeType.Deleted,
    }));
    this.pending.clear();
    this.report(changes);
  }
}
