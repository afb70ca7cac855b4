// "Compose a Task": opens guardrails, rules and objective as a draft, and shows its size while it is edited.
import { StatusBarAlignment, TabInputText, commands, window, workspace } from "vscode";
import { withoutLinks } from "../plain-text";
import type { Feature } from "../sidecar";

// The addresses of the open drafts, which the editor brings back after a reload.
const DRAFTS = "drafts";

export const registerTask: Feature = (sidecar, { workspaceState }) => {
  let drafts = workspaceState.get<string[]>(DRAFTS, []);
  // An objective from which no draft could be made.
  let unsent = "";
  const size = window.createStatusBarItem("taskSize", StatusBarAlignment.Right, 1);
  size.name = "Rulescope Task Size";

  const keep = (addresses: string[]) => void workspaceState.update(DRAFTS, (drafts = addresses));

  /** The next untitled file takes the address of one that was closed. */
  const forgetClosed = () => {
    const inputs = window.tabGroups.all.flatMap((group) => group.tabs).map((tab) => tab.input);
    const open = inputs.filter((input) => input instanceof TabInputText).map((input) => input.uri.toString());
    if (drafts.some((draft) => !open.includes(draft))) keep(drafts.filter((draft) => open.includes(draft)));
  };

  const showSize = async () => {
    const document = window.activeTextEditor?.document;
    if (!document || !drafts.includes(document.uri.toString())) return size.hide();
    const { version } = document;
    const counted = await sidecar.ask("size", { text: document.getText() }).catch(() => undefined);
    if (document !== window.activeTextEditor?.document || document.version !== version) return;
    if (!counted) return size.hide();
    size.text = `$(shield) Task: ${counted.text}`;
    size.tooltip = counted.tooltip;
    size.show();
  };

  const draftFrom = async (objective: string): Promise<void> => {
    unsent = objective;
    const task = await sidecar.request("task", { objective }).catch((error: Error) => error);
    if (task instanceof Error) {
      const message = withoutLinks(`No draft was made, but your objective is kept. ${task.message}`);
      if (!(await window.showErrorMessage(message, "Restart and Try Again"))) return;
      await sidecar.restart();
      return draftFrom(objective);
    }
    unsent = "";
    const draft = await workspace.openTextDocument({ language: "markdown", content: task.text });
    const end = draft.lineAt(draft.lineCount - 1).range;
    await window.showTextDocument(draft, { selection: end.with(end.end) });
    keep([...drafts, draft.uri.toString()]);
    if (task.warnings.length) void window.showWarningMessage(withoutLinks(task.warnings.join(" ")));
    await showSize();
  };

  const compose = async () => {
    const objective = await window.showInputBox({
      title: "Compose a Task",
      value: unsent,
      placeHolder: "What is the agent to do?",
      prompt: "Your guardrails and the project rules go in front of it.",
      ignoreFocusOut: true,
      validateInput: (text) => (text && !text.trim() ? "The objective is blank." : undefined),
    });
    if (objective) await draftFrom(objective);
  };

  forgetClosed();
  return [
    size,
    commands.registerCommand("rulescope.composeTask", compose),
    sidecar.onDidChange(showSize),
    window.onDidChangeActiveTextEditor(showSize),
    window.tabGroups.onDidChangeTabs(({ closed }) => closed.length > 0 && forgetClosed()),
    workspace.onDidChangeTextDocument(({ document }) => drafts.includes(document.uri.toString()) && showSize()),
  ];
};
