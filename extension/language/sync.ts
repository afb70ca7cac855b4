// Sync Agents: shows the sidecar's plan before it is applied, and offers one when a source is saved.
import { EventEmitter, ProgressLocation, Uri, commands, window, workspace, type TextDocument } from "vscode";
import { withoutLinks } from "../plain-text";
import type { Feature } from "../sidecar";
import type { SyncPlan } from "./protocol";

const PREVIEW = Uri.from({ scheme: "rulescope-sync", path: "/Sync Agents.diff" });
const [APPLY, ADOPT, SHOW] = ["Sync", "Move Edits to Sources", "Preview"];

export const registerSync: Feature = (sidecar) => {
  const changed = new EventEmitter<Uri>();
  // An extension cannot take a notification down, so one may outlive its plan. Only this plan can still be applied.
  let current: SyncPlan | undefined;
  let shown: SyncPlan | undefined;
  let text = "";

  const files = ({ files, folder, deleted }: SyncPlan) =>
    (files === 1 ? "1 file" : `${files} files`) +
    (folder ? ` in ${withoutLinks(folder)}` : "") +
    (deleted ? `, removing ${deleted}` : "");

  /** The preview's title bar has buttons only while it shows the current plan. */
  function hold(plan: SyncPlan | undefined, isShown = false): void {
    current = plan;
    shown = isShown ? plan : undefined;
    void commands.executeCommand("setContext", "rulescope.canSync", Boolean(shown?.files));
    void commands.executeCommand("setContext", "rulescope.canAdopt", Boolean(shown?.canAdopt));
  }

  const planned = (uri: string | undefined, adopt = false) =>
    window.withProgress({ location: ProgressLocation.Window, title: "Planning a sync" }, () =>
      sidecar.request("planSync", { uri, adopt }),
    );

  /** Shows what there is to do now in the folder of an earlier plan. */
  async function planAgain({ uri }: SyncPlan, adopt: boolean): Promise<void> {
    const plan = await planned(uri, adopt);
    if (!plan || plan.files || plan.canAdopt) return preview(plan);
    hold(undefined);
    void window.showInformationMessage("Nothing is left to sync.");
  }

  async function apply(plan: SyncPlan): Promise<void> {
    if (plan !== current) return planAgain(plan, plan.adopts);
    hold(undefined);
    const tabs = window.tabGroups.all.flatMap((group) => group.tabs);
    await window.tabGroups.close(tabs.filter(({ input }) => (input as { uri?: Uri })?.uri?.scheme === PREVIEW.scheme));
    await sidecar.request("applySync", { id: plan.id });
  }

  async function preview(plan: SyncPlan | null): Promise<void> {
    if (!plan) return;
    hold(plan, true);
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
    if (answer === APPLY) await apply(plan);
    if (answer === ADOPT) await planAgain(plan, true);
  }

  async function offer(document: TextDocument): Promise<void> {
    if (document.uri.scheme !== "file" || sidecar.health.status !== "running") return;
    const plan = await sidecar.request("planSyncAfterSave", { uri: document.uri.toString() });
    if (!plan) return;
    hold(plan);
    const name = withoutLinks(workspace.asRelativePath(document.uri));
    const how = plan.adopts ? " An edit to a copy goes to its source." : "";
    const answer = await window.showInformationMessage(`${name} was saved. Sync ${files(plan)}?${how}`, APPLY, SHOW);
    if (answer === APPLY) await apply(plan);
    if (answer === SHOW) await (plan === current ? preview(plan) : planAgain(plan, plan.adopts));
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
      const plan = await planned(typeof given === "string" ? given : undefined);
      // A notification may stay unanswered for ever, so the command does not wait for it.
      logged(preview(plan));
    }),
    // A notification hides itself long before a patch has been read, so the preview's title bar has its buttons too.
    commands.registerCommand("rulescope.applySync", () => shown && apply(shown)),
    commands.registerCommand("rulescope.adoptEdits", () => shown && logged(planAgain(shown, true))),
    commands.registerCommand("rulescope.openSource", (uri: string) => window.showTextDocument(Uri.parse(uri))),
    workspace.onDidSaveTextDocument((document) => logged(offer(document))),
  ];
};
