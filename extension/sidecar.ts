// Keeps a sidecar running, and holds the latest thing it said for the features to draw.
import { EventEmitter, Uri, commands, window, workspace, type Disposable, type ExtensionContext } from "vscode";
import { Connection } from "./connection";
import { TranscriptConsent } from "./consent";
import { EditorWatcher } from "./editor-watcher";
import { patched } from "./patches";
import type { Announcement, Notifications, Panel, Requests, Written } from "./protocol";
import { Watchdog } from "./watchdog";
import type { Health } from "./webview/messages";

export type Feature = (sidecar: Sidecar, context: ExtensionContext) => Disposable[];

// A sidecar that dies this often within this time will die again, so it is left stopped.
const CRASH_LIMIT = 4;
const CRASH_MEMORY_MS = 60_000;
const REMEMBERED = "remembered";
const NOT_RUNNING = "Rulescope's sidecar is not running.";

export class Sidecar {
  readonly log = window.createOutputChannel("Rulescope", { log: true });
  panel: Panel | undefined;
  health: Health = { status: "starting" };

  private readonly changed = new EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  /** The sidecar has written a repair, or its undo, to the disk. */
  private readonly wrote = new EventEmitter<Written>();
  readonly onDidWrite = this.wrote.event;

  readonly consent: TranscriptConsent;
  readonly editor: EditorWatcher;
  private readonly watchdog = new Watchdog(() => this.ask("ping", {}));
  connection: Connection | undefined;
  private crashTimes: number[] = [];
  private launches = Promise.resolve();
  private launchIsQueued = false;

  constructor(private readonly context: ExtensionContext) {
    this.consent = new TranscriptConsent(context, (error) => this.log.error(error));
    this.editor = new EditorWatcher(this.consent, (method, params) => this.notify(method, params));
    const settings = workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration("rulescope.serverPath")) void this.restart();
    });
    context.subscriptions.push(this.log, this.changed, this.wrote, this.consent, this.editor, settings);
  }

  /** Resolves once the sidecar knows the workspace, or has failed. Until then it would answer as if none were open. */
  started(): Promise<void> {
    return new Promise((resolve) => {
      if (this.health.status !== "starting") return resolve();
      const listener = this.onDidChange(() => {
        if (this.health.status === "starting") return;
        listener.dispose();
        resolve();
      });
    });
  }

  /** A request for whose answer the user is waiting. */
  request<M extends keyof Requests>(method: M, params: Requests[M][0]): Promise<Requests[M][1]> {
    const answer = this.ask(method, params);
    this.watchdog.check();
    return answer;
  }

  /** A notification for whose effect the user is waiting. */
  command<M extends keyof Notifications>(method: M, params: Notifications[M]): void {
    if (this.health.status === "stopped")
      return void window.showWarningMessage(`${NOT_RUNNING} [Restart it](command:rulescope.restart)`);
    this.notify(method, params);
    this.watchdog.check();
  }

  async ask<M extends keyof Requests>(method: M, params: Requests[M][0]): Promise<Requests[M][1]> {
    await this.started();
    if (!this.connection) throw new Error(NOT_RUNNING);
    return this.connection.sendRequest(`rulescope/${method}`, params);
  }

  notify<M extends keyof Notifications>(method: M, params: Notifications[M]): void {
    // The client logs a failure to send, and the next sidecar is told the editor's state as it starts.
    this.connection?.sendNotification(`rulescope/${method}`, params).catch(() => undefined);
  }

  restart(): Promise<void> {
    this.crashTimes = [];
    return this.queueLaunch();
  }

  async stop(): Promise<void> {
    const connection = this.connection;
    this.connection = undefined;
    await connection?.close();
  }

  dismissMessage(): void {
    this.show({ status: this.health.status }, this.panel);
  }

  /** Launches happen one at a time, with at most one waiting. */
  private queueLaunch(message?: string): Promise<void> {
    if (this.launchIsQueued) return this.launches;
    this.launchIsQueued = true;
    return (this.launches = this.launches.then(() => {
      this.launchIsQueued = false;
      return this.launch(message);
    }));
  }

  private async launch(message?: string): Promise<void> {
    await this.stop();
    this.show({ status: "starting", message });
    const options = () => ({
      editorState: this.editor.state,
      remembered: this.context.workspaceState.get(REMEMBERED),
      takesPatches: true,
      watchesFolders: process.platform === "linux",
      openedAt: Date.now() / 1000 - process.uptime(),
      checksPage: Uri.joinPath(this.context.extensionUri, "docs", "checks.md").toString(),
    });
    try {
      this.connection = await Connection.open(this.context, this.log, options);
    } catch (error) {
      return this.giveUp(`The sidecar could not be started: ${(error as Error).message}`);
    }
    const connection = this.connection;
    let panel: Panel | null = null;
    connection.onNotification("rulescope/panel", ({ patch, remembered }: Announcement) => {
      panel = patched(panel, patch) as Panel | null;
      this.receive(panel, remembered);
    });
    connection.onNotification("rulescope/failure", (failure: { message: string }) => {
      this.show({ status: "failing", message: failure.message });
    });
    connection.onNotification("rulescope/written", (written: Written) => this.wrote.fire(written));
    void connection.ended.then((cause) => connection === this.connection && this.recover(cause));
    // A sidecar that never answers must not block the next launch, so this is not awaited.
    connection.start().catch(() => connection.close());
  }

  private receive(panel: Panel | null, remembered: unknown): void {
    if (JSON.stringify(remembered) !== JSON.stringify(this.context.workspaceState.get(REMEMBERED))) {
      void this.context.workspaceState.update(REMEMBERED, remembered);
    }
    this.show(
      { status: "running", message: this.health.status === "failing" ? undefined : this.health.message },
      panel ?? undefined,
    );
  }

  private recover(cause: string): void {
    this.crashTimes = [...this.crashTimes.filter((time) => Date.now() - time < CRASH_MEMORY_MS), Date.now()];
    if (this.crashTimes.length >= CRASH_LIMIT) {
      void this.stop();
      return this.giveUp(`The sidecar ${cause}. It stopped ${CRASH_LIMIT} times in a minute, so it was not restarted.`);
    }
    this.log.error(`The sidecar ${cause}.`);
    void this.queueLaunch(`The sidecar ${cause} and was restarted.`);
  }

  private giveUp(message: string): void {
    this.log.error(message);
    this.show({ status: "stopped", message });
  }

  private show(health: Health, panel?: Panel): void {
    if (health.status !== this.health.status)
      void commands.executeCommand("setContext", "rulescope.status", health.status);
    this.health = health;
    this.panel = panel;
    this.changed.fire();
  }
}
