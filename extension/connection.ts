// One life of the sidecar: its process, the language client that talks to it, and the cause of its end.
import { spawn, type ChildProcessWithoutNullStreams } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { createInterface } from "node:readline";
import {
  CancellationTokenSource,
  CompletionTriggerKind,
  type ExtensionContext,
  type LogOutputChannel,
  type Position,
  type TextDocument,
} from "vscode";
import { CloseAction, ErrorAction, LanguageClient, RevealOutputChannelOn } from "vscode-languageclient/node";
import { FolderWatchers } from "./folder-watchers";
import type { FolderWatch } from "./protocol";
import { userSetting } from "./settings";

// A healthy sidecar exits at once. One that is stuck must not hold up a restart.
const SHUTDOWN_LIMIT_MS = 1000;

export class Connection extends LanguageClient {
  /** Resolves with the cause, as the end of a sentence, once the process has ended. */
  readonly ended: Promise<string>;

  static async open(context: ExtensionContext, log: LogOutputChannel, options: () => unknown): Promise<Connection> {
    const chosen = userSetting("rulescope.serverPath") as string | undefined;
    const program = chosen || context.asAbsolutePath(path.join("bin", "rulescope"));
    log.info(`Starting ${program} (${chosen ? "from rulescope.serverPath" : "carried by the extension"})`);
    // Nothing in a workspace may be found through the working directory.
    const child = spawn(program, ["serve"], { cwd: context.extensionPath, windowsHide: true });
    await once(child, "spawn");
    log.info(`The sidecar is process ${child.pid}`);
    return new Connection(child, log, options);
  }

  private constructor(
    private readonly child: ChildProcessWithoutNullStreams,
    log: LogOutputChannel,
    initializationOptions: () => unknown,
  ) {
    super("rulescope", "Rulescope", () => Promise.resolve({ reader: child.stdout, writer: child.stdin }), {
      initializationOptions,
      outputChannel: log,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      initializationFailedHandler: () => false,
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue, handled: true }),
        closed: () => ({ action: CloseAction.DoNotRestart, handled: true }),
      },
    });
    const folders = new FolderWatchers((changes) => {
      this.sendNotification("workspace/didChangeWatchedFiles", { changes }).catch(() => undefined);
    });
    this.onNotification("rulescope/watchFolder", (wanted: FolderWatch) => folders.set(wanted));
    child.on("close", () => folders.close());
    let lastWords = "";
    createInterface(child.stderr).on("line", (line) => {
      log.warn(line);
      lastWords = line.trim() || lastWords;
    });
    this.ended = new Promise((resolve) => {
      child.on("close", (code, signal) => {
        resolve(signal ? `was killed by ${signal}` : `exited with code ${code}${lastWords && ` (${lastWords})`}`);
      });
    });
  }

  /** Logs without a pop-up, because the panel says what happened. */
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }

  /** The labels of the sidecar's own completions, if the document is one that it has asked to hear of. */
  async completions(document: TextDocument, position: Position): Promise<string[]> {
    const provider = this.getFeature("textDocument/completion").getProvider(document);
    const context = { triggerKind: CompletionTriggerKind.Invoke, triggerCharacter: undefined };
    const found = await provider?.provideCompletionItems(
      document,
      position,
      new CancellationTokenSource().token,
      context,
    );
    const items = Array.isArray(found) ? found : (found?.items ?? []);
    return items.map(({ label }) => (typeof label === "string" ? label : label.label));
  }

  async close(): Promise<void> {
    await this.dispose(SHUTDOWN_LIMIT_MS).catch(() => undefined);
    this.child.kill("SIGKILL");
  }
}
