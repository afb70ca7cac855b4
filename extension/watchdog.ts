// Says so when the sidecar leaves the user waiting, for as long as it does.
import { ProgressLocation, window } from "vscode";

const PATIENCE_MS = 5000;
const SILENT = "Rulescope is not answering. It may be busy, or stuck: [restart it](command:rulescope.restart)";

export class Watchdog {
  private isWaiting = false;

  /** `ping` settles once the sidecar has done all that it was sent, or has ended. */
  constructor(private readonly ping: () => Promise<unknown>) {}

  check(): void {
    if (this.isWaiting) return;
    this.isWaiting = true;
    const answered = this.ping().catch(() => undefined);
    const notice = { location: ProgressLocation.Notification, title: SILENT };
    const timer = setTimeout(() => void window.withProgress(notice, () => answered), PATIENCE_MS);
    void answered.then(() => {
      clearTimeout(timer);
      this.isWaiting = false;
    });
  }
}
