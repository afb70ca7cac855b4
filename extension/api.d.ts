// What Rulescope gives other extensions, as the result of `activate`. Copy this file into yours.
import type { Uri } from "vscode";

export interface RulescopeApi {
  /** Members may be added under this number. None is removed or changes its meaning. */
  readonly version: 1;

  /**
   * The project's rules: those of each workspace folder, then those of the subfolders on the way to these files.
   * A string is an absolute path, or one from a workspace folder. It rejects if the sidecar is not running.
   */
  loadRules(files?: readonly (Uri | string)[]): Promise<ProjectRules>;

  /** Shows on the timeline that `source`, a name that people know, was handed these rules. Without a chip it does nothing. */
  postChip(source: string, rules: ProjectRules): Promise<void>;
}

export interface ProjectRules {
  /** The rules under their preamble, ready for a prompt. Empty when there are none, and in an untrusted workspace. */
  readonly text: string;
  /** Such as `📋 project rules · AGENTS.md`, or null when the text is empty. */
  readonly chip: string | null;
  /** The size of the text in o200k_base. */
  readonly tokens: number;
  readonly files: readonly { readonly label: string; readonly uri: Uri; readonly tokens: number }[];
  /** Sentences that say what was left out, and why. */
  readonly notices: readonly string[];
}
