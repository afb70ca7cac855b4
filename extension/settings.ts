// Reads the settings that only the user may set.
import { workspace } from "vscode";

export const READ_TRANSCRIPTS = "rulescope.readTranscripts";

/** A scope is not enough: VS Code checks it by key, so `"rulescope": { … }` in a workspace's settings gets past it. */
export function userSetting(name: string): unknown {
  return workspace.getConfiguration().inspect(name)?.globalValue;
}

/** A remote machine's settings do not count either, since a workspace can fill them through a dev container. */
export function readsTranscripts(): boolean {
  // VS Code gives the last two without declaring them.
  const values: { globalValue?: unknown; globalLocalValue?: unknown; globalRemoteValue?: unknown } =
    workspace.getConfiguration().inspect(READ_TRANSCRIPTS) ?? {};
  return (values.globalRemoteValue === undefined ? values.globalValue : values.globalLocalValue) === true;
}
