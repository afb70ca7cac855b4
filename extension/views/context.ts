// The Context view, which holds the agent strip, the ring and the timeline.
import { Disposable, window } from "vscode";
import type { Feature } from "../sidecar";
import { showPage } from "./webview";

export const registerContextView: Feature = (sidecar, context) => [
  window.registerWebviewViewProvider(
    "rulescope.context",
    {
      resolveWebviewView(view) {
        const page = Disposable.from(...showPage("context", view.webview, sidecar, context));
        view.onDidDispose(() => void page.dispose());
      },
    },
    // People switch to the Explorer to open the next file, and must find their draft and open steps when they return.
    { webviewOptions: { retainContextWhenHidden: true } },
  ),
];
