// Sync Agents: shows the sidecar's plan before it is applied, and offers one when a source is saved.
import { EventEmitter, ProgressLocation, Uri, commands, window, workspace, type TextDocument } from "vscode";
import { withoutLinks } from "../plain-text";
import type { Feature } from "../sidecar";
import type { SyncPlan } from "./protocol";

const PREVIEW = Uri.from({ scheme: "rulescope-sync", path: "/Sync Agents.diff" });
const [APPLY, ADOPT, SHOW] = ["Sync", "Move Edits to Sources", "Preview"];

export const registerSync: Feature = (sidecar) => {
  const changed = new EventEmitter<Uri>();
  // The plan in the preview, and what it was asked for. Its buttons go when another plan is offered.
  let shown: { plan: SyncPlan; uri: string | undefined } | undefined;
  let applied: SyncPlan | undefined;
  let text = "";

  const files = ({ files, folder, deleted }: SyncPlan) =>
    (files === 1 ? "1 file" : `${files} files`) +
    (folder ? ` in ${withoutLinks(folder)}` : "") +
    (deleted ? `, removing ${deleted}` : "");

  function show(now: typeof shown): void {
    shown = now;
    void commands.executeCommand("setContext", "rulescope.canSync", Boolean(now?.plan.files));
    void commands.executeCommand("setContext", "rulescope.canAdopt", Boolean(now?.plan.canAdopt));
  }

  const adopt = async (uri: string | undefined) =>
    preview(await sidecar.request("planSync", { uri, adopt: true }), uri);

  async function apply(plan: SyncPlan): Promise<void> {
    applied = plan;
    show(undefined);
    const tabs = window.tabGroups.all.flatMap((group) => group.tabs);
    await window.tabGroups.close(tabs.filter(({ input }) => (input as { uri?: Uri })?.uri?.scheme === PREVIEW.scheme));
    await sidecar.request("applySync", { id: plan.id });
  }

  async function preview(plan: SyncPlan | null, uri: string | undefined): Promise<void> {
    if (!plan) return;
    show({ plan, uri });
    text = plan.text;
    changed.fire(PREVIEW);
    await window.showTextDocument(PREVIEW, { preview: false });
    const sentences = [
      plan.files ? `A sync will change ${files(plan)}.` : "",
      plan.canAdopt ? "A copy has an edit that its source lacks." : "",
    ];
    const question = sentences.join(" ").trim() || "No file needs a change.";
    const buttons = [...(plan.files ? [APPLY] : []), ...(plan.canAdopt ? [ADOPT] : [])];
    const answer = await window.showInformationMessage(question, ...buttons);
    if (answer === APPLY && applied !== plan) await apply(plan);
    if (answer === ADOPT) await adopt(uri);
  }

  async function offer(document: TextDocument): Promise<void> {
    if (document.uri.scheme !== "file" || sidecar.health.status !== "running") return;
    const uri = document.uri.toString();
    const plan = await sidecar.request("planSyncAfterSave", { uri });
    if (!plan) return;
    show(undefined);
    const name = withoutLinks(workspace.asRelativePath(document.uri));
    const how = plan.adopts ? " An edit to a copy goes to its source." : "";
    const answer = await window.showInformationMessage(`${name} was saved. Sync ${files(plan)}?${how}`, APPLY, SHOW);
    if (answer === APPLY) await apply(plan);
    if (answer === SHOW) await preview(plan, uri);
  }

  const logged = (work: Promise<void>) => void work.catch((error: Error) => sidecar.log.error(error));

  return [
    changed,
    workspace.registerTextDocumentContentProvider(PREVIEW.scheme, {
      onDidChange: changed.event,
      provideTextDocumentContent: () => text,
    }),
    commands.registerCommand("rulescope.sync", async (given?: unknown) => {
      if (!workspace.workspaceFolders?.length) return void window.showInformationMessage("Open a folder first.");
      const uri = typeof given === "string" ? given : undefined;
      const plan = await window.withProgress({ location: ProgressLocation.Window, title: "Planning a sync" }, () =>
        sidecar.request("planSync", { uri }),
      );
      // A notification may stay unanswered for ever, so the command does not wait for it.
      logged(preview(plan, uri));
    }),
    // A notification hides itself long before a patch has been read, so the preview's title bar has its buttons too.
    commands.registerCommand("rulescope.applySync", () => shown && apply(shown.plan)),
    commands.registerCommand("rulescope.adoptEdits", () => shown && logged(adopt(shown.uri))),
    commands.registerCommand("rulescope.openSource", (uri: string) => window.showTextDocument(Uri.parse(uri))),
    workspace.onDidSaveTextDocument((document) => logged(offer(document))),
  ];
};
