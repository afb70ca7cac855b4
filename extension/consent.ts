// Whether the user lets us read transcripts. A withdrawal holds in every window.
import fs from "node:fs";
import path from "node:path";
import { ConfigurationTarget, EventEmitter, workspace, type Disposable, type ExtensionContext } from "vscode";

export const READ_TRANSCRIPTS = "rulescope.readTranscripts";

/** One browser tab is not told when another changes a user setting, so a withdrawal is also a file that all watch. */
export class TranscriptConsent implements Disposable {
  private readonly changed = new EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly withdrawal: string;
  private readonly listener: Disposable;
  private watcher: fs.FSWatcher | undefined;

  constructor(
    context: ExtensionContext,
    private readonly report: (error: Error) => void,
  ) {
    const folder = context.globalStorageUri.fsPath;
    this.withdrawal = path.join(folder, "transcripts-withdrawn");
    this.attempt(() => {
      fs.mkdirSync(folder, { recursive: true });
      this.watcher = fs.watch(folder, () => this.changed.fire()).on("error", report);
    });
    let wasSet = isSet();
    this.listener = workspace.onDidChangeConfiguration(() => {
      if (isSet() !== wasSet) this.tellAll((wasSet = !wasSet));
    });
  }

  get isGiven(): boolean {
    return isSet() && !fs.existsSync(this.withdrawal);
  }

  async set(given: boolean): Promise<void> {
    if (!given) this.tellAll(false);
    await workspace.getConfiguration().update(READ_TRANSCRIPTS, given, ConfigurationTarget.Global);
    if (given && isSet()) this.tellAll(true);
  }

  dispose(): void {
    this.watcher?.close();
    this.listener.dispose();
    this.changed.dispose();
  }

  private tellAll(given: boolean): void {
    this.attempt(() => (given ? fs.rmSync(this.withdrawal, { force: true }) : fs.writeFileSync(this.withdrawal, "")));
    this.changed.fire();
  }

  /** Storage that cannot be written must not stop this window from obeying its own setting. */
  private attempt(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.report(error as Error);
    }
  }
}

/** Only the user's own settings count. A workspace can fill a remote machine's through a dev container. */
function isSet(): boolean {
  // VS Code gives the last two without declaring them.
  const values: { globalValue?: unknown; globalLocalValue?: unknown; globalRemoteValue?: unknown } =
    workspace.getConfiguration().inspect(READ_TRANSCRIPTS) ?? {};
  return (values.globalRemoteValue === undefined ? values.globalValue : values.globalLocalValue) === true;
}
