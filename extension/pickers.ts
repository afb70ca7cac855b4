// Asks the user to make one of the sidecar's choices.
import { window, type Uri } from "vscode";
import { withoutIcons, withoutLinks } from "./plain-text";
import type { Choice, Consent } from "./protocol";

export async function pick<C extends Choice>(choices: C[], placeHolder: string): Promise<C | undefined> {
  // VS Code shows a description or a detail as it is in the row, but as Markdown in the row's hover.
  const remark = (text: string) => withoutIcons(withoutLinks(text));
  const items = choices.map((choice) => ({
    choice,
    label: withoutIcons(choice.label),
    description: remark(choice.description) + (choice.current ? " $(check)" : ""),
    detail: choice.detail && remark(choice.detail),
  }));
  const picker = window.createQuickPick<(typeof items)[number]>();
  Object.assign(picker, { items, placeholder: placeHolder, matchOnDescription: true });
  // As in VS Code's own pickers, the present choice is in sight and Enter keeps it.
  const current = items.find(({ choice }) => choice.current);
  if (current) picker.activeItems = [current];
  return new Promise<C | undefined>((resolve) => {
    picker.onDidAccept(() => picker.selectedItems[0] && resolve(picker.selectedItems[0].choice));
    picker.onDidHide(() => resolve(undefined));
    picker.show();
  }).finally(() => picker.dispose());
}

/** The value of a choice, or the address of a folder that the user browsed to. Undefined if they gave up. */
export async function pickOrBrowse(
  choices: Choice[],
  placeHolder: string,
  { description = "", defaultUri }: { description?: string; defaultUri?: Uri },
): Promise<string | null | undefined> {
  const browse: Choice = { value: null, label: "Browse…", description };
  const choice = await pick([...choices, browse], placeHolder);
  if (choice !== browse) return choice?.value;
  const folders = await window.showOpenDialog({ canSelectFiles: false, canSelectFolders: true, defaultUri });
  return folders?.[0]?.toString();
}

export async function agrees({ question, detail, accept }: Consent): Promise<boolean> {
  return (await window.showInformationMessage(question, { modal: true, detail }, accept)) === accept;
}

export function askForFolder(): void {
  void window.showInformationMessage("Open a folder first.");
}
