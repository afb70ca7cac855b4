// Reads the settings that only the user may set.
import { workspace } from "vscode";

/** A scope is not enough: VS Code checks it by key, so `"rulescope": { … }` in a workspace's settings gets past it. */
export function userSetting(name: string): unknown {
  return workspace.getConfiguration().inspect(name)?.globalValue;
}
