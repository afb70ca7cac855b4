// Loads one of our pages into a webview, under a strict content security policy, and answers what it sends.
import { Uri, commands, type Disposable, type ExtensionContext, type Webview } from "vscode";
import type { Panel } from "../protocol";
import type { Sidecar } from "../sidecar";
import type { FromPage, PagePanel, ToPage } from "../webview/messages";

/** Shows `webview/<page>.page.tsx`. The page is given the panel when it is ready, and after every change. */
export function showPage(page: string, webview: Webview, sidecar: Sidecar, context: ExtensionContext): Disposable[] {
  const folder = Uri.joinPath(context.extensionUri, "out");
  const address = (extension: string) => webview.asWebviewUri(Uri.joinPath(folder, `${page}.page.${extension}`));
  const own = webview.cspSource;
  const post = (message: ToPage) => void webview.postMessage(message);
  const postState = () =>
    post({ type: "state", health: sidecar.health, panel: sidecar.panel && forPages(sidecar.panel) });

  const receive = async (message: FromPage) => {
    if (message.type === "ready") {
      postState();
    } else if (message.type === "request") {
      // A request fails when the sidecar does, and the page hears of that through the state.
      const result = await sidecar.ask(message.method, message.params).catch(() => undefined);
      post({ type: "response", id: message.id, result });
    } else if (message.command.startsWith("rulescope.")) {
      await commands.executeCommand(message.command, ...message.arguments);
    }
  };

  webview.options = { enableScripts: true, localResourceRoots: [folder] };
  webview.html = `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src ${own}; style-src ${own}; font-src ${own}">
<link rel="stylesheet" href="${address("css").toString()}">
</head>
<body><script src="${address("js").toString()}"></script></body>
</html>`;
  return [webview.onDidReceiveMessage(receive), sidecar.onDidChange(postState)];
}

function forPages({ strip, subagent, notes, ring, timeline, guardrails }: Panel): PagePanel {
  return { strip, subagent, notes, ring, timeline, guardrails };
}
