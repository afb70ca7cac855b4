// Marks the line at which the agent cuts a file, and dims the text that is lost.
import { OverviewRulerLane, Position, Range, ThemeColor, Uri, window } from "vscode";
import { tooltip } from "../plain-text";
import type { Feature } from "../sidecar";

export const registerCuts: Feature = (sidecar) => {
  const warning = new ThemeColor("editorWarning.foreground");
  const lostText = window.createTextEditorDecorationType({ opacity: "0.45" });
  const cutLine = window.createTextEditorDecorationType({
    isWholeLine: true,
    borderColor: warning,
    borderStyle: "dashed",
    borderWidth: "1px 0 0 0",
    overviewRulerColor: warning,
    overviewRulerLane: OverviewRulerLane.Full,
    after: { color: warning, fontStyle: "italic", margin: "0 0 0 2em" },
  });

  const redraw = () => {
    for (const editor of window.visibleTextEditors) {
      const { uri, lineCount } = editor.document;
      const cuts = (sidecar.panel?.cuts ?? [])
        .filter((cut) => Uri.parse(cut.uri).toString() === uri.toString())
        .map((cut) => ({ ...cut, start: new Position(cut.line, cut.character) }));
      const end = new Position(lineCount, 0);
      editor.setDecorations(
        lostText,
        cuts.map((cut) => ({ range: new Range(cut.start, end), hoverMessage: tooltip([cut.tooltip]) })),
      );
      editor.setDecorations(
        cutLine,
        cuts.map((cut) => ({
          range: new Range(cut.start, cut.start),
          renderOptions: { after: { contentText: cut.label } },
        })),
      );
    }
  };
  return [lostText, cutLine, sidecar.onDidChange(redraw), window.onDidChangeVisibleTextEditors(redraw)];
};
