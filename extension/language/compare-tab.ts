// The editor tab "Compare agents". A window has at most one, and gets it back after a reload.
import { Disposable, Uri, ViewColumn, commands, window, type WebviewPanel } from "vscode";
import type { Feature } from "../sidecar";
import { showPage } from "../views/webview";
import type { Visibility } from "./protocol";

const VIEW_TYPE = "rulescope.compare";

export const registerCompareTab: Feature = (sidecar, context) => {
  let current: WebviewPanel | undefined;

  const adopt = (tab: WebviewPanel) => {
    current?.dispose();
    current = tab;
    tab.iconPath = Uri.joinPath(context.extensionUri, "media", "icon.png");
    const page = Disposable.from(
      ...showPage("compare", tab.webview, sidecar, context),
      tab.onDidChangeViewState(() => {
        const { visible, active } = tab;
        void tab.webview.postMessage({ type: "visibility", visible, active } satisfies Visibility);
      }),
    );
    tab.onDidDispose(() => {
      page.dispose();
      current = undefined;
    });
  };

  return [
    commands.registerCommand("rulescope.compareAgents", () => {
      if (current) return current.reveal();
      // A row opens its file over the tab, and people must find their place when they return.
      const options = { retainContextWhenHidden: true, enableFindWidget: true };
      adopt(window.createWebviewPanel(VIEW_TYPE, "Compare agents", ViewColumn.Active, options));
    }),
    window.registerWebviewPanelSerializer(VIEW_TYPE, { deserializeWebviewPanel: (tab) => Promise.resolve(adopt(tab)) }),
  ];
};
