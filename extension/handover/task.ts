// "Compose a Task": opens guardrails, rules and objective as a draft, and shows its size while it is edited.
import { StatusBarAlignment, commands, window, workspace, type TextDocument } from "vscode";
import { withoutLinks } from "../plain-text";
import type { Feature } from "../sidecar";

export const registerTask: Feature = (sidecar) => {
  const drafts = new WeakSet<TextDocument>();
  const size = window.createStatusBarItem("taskSize", StatusBarAlignment.Right, 1);
  size.name = "Rulescope Task Size";

  const showSize = async () => {
    const document = window.activeTextEditor?.document;
    if (!document || !drafts.has(document)) return size.hide();
    const { version } = document;
    const counted = await sidecar.request("size", { text: document.getText() }).catch(() => undefined);
    if (document !== window.activeTextEditor?.document || document.version !== version) return;
    if (!counted) return size.hide();
    size.text = `$(shield) Task: ${counted.text}`;
    size.tooltip = counted.tooltip;
    size.show();
  };

  const compose = async () => {
    const objective = await window.showInputBox({
      title: "Compose a Task",
      placeHolder: "What is the agent to do?",
      prompt: "Your guardrails and the project rules go in front of it.",
      ignoreFocusOut: true,
      validateInput: (text) => (text && !text.trim() ? "The objective is blank." : undefined),
    });
    if (!objective) return;
    const { text, warnings } = await sidecar.request("task", { objective });
    const draft = await workspace.openTextDocument({ language: "markdown", content: text });
    drafts.add(draft);
    const end = draft.lineAt(draft.lineCount - 1).range;
    await window.showTextDocument(draft, { selection: end.with(end.end) });
    if (warnings.length) void window.showWarningMessage(withoutLinks(warnings.join(" ")));
    await showSize();
  };

  return [
    size,
    commands.registerCommand("rulescope.composeTask", compose),
    window.onDidChangeActiveTextEditor(showSize),
    workspace.onDidChangeTextDocument(({ document }) => drafts.has(document) && showSize()),
  ];
};
