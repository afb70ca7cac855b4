// What the extension and the sidecar say to each other, beyond standard LSP. Every string arrives ready to show.
import type { Patch } from "./patches";

/** Requests to the sidecar, as `[parameters, result]`. On the wire each name follows `rulescope/`. */
export interface Requests {
  panel: [object, Panel | null];
  agents: [object, Choice[]];
  /** Of the selected agent, after its main conversation, whose value is null. Empty when no folder is open. */
  subagents: [object, Choice[]];
  startFolders: [object, Choice[]];
  newRuleFiles: [object, (Choice & { text: string | null })[]];
  prompt: [object, { text: string; summary: string }];
  stepText: [{ index: number }, string];
  /** The ways to finish a mention, given the message up to the cursor. `text` takes the place of that. */
  mentions: [{ before: string }, { label: string; text: string }[]];
  /** Answered in its turn, so it shows whether the sidecar is at work. */
  ping: [object, null];
  /** Each file is a path or an address. */
  projectRules: [{ files: string[] }, HandedRules];
  task: [{ objective: string }, { text: string; warnings: string[] }];
  size: [{ text: string }, { text: string; tooltip: string }];
  guardrailsRepositories: [object, Choice[]];
  /** The result says why nothing was changed. */
  changeGuardrails: [GuardrailsChange, string | null];
  /** Empty when no folder is open. A choice with `consent` needs the user to allow reading transcripts first. */
  runs: [object, (Choice & { consent?: Consent })[]];
  pluginSteps: [{ extension: string }, string];
}

/** Notifications to the sidecar. After one that changes anything, it announces a `panel` or a `failure`. */
export interface Notifications {
  editorState: EditorState;
  /** Files may have changed without an event, as those behind a link do. */
  refresh: object;
  selectAgent: { agent: string };
  /** A value from `subagents`. */
  selectSubagent: { subagent: string | null };
  selectStartFolder: { uri: string | null };
  play: Move;
  postChip: { source: string; chip: string | null; text: string };
  /** A value from `runs`. Null is the simulation. */
  selectRun: { run: string | null };
  showAcrossRuns: { visible: boolean };
}

/** A repository is a value from `guardrailsRepositories`, or a folder's address. */
export type GuardrailsChange = { enabled: boolean } | { repository: string };

export interface HandedRules {
  text: string;
  chip: string | null;
  tokens: number;
  files: { label: string; uri: string; tokens: number }[];
  notices: string[];
  /** What a model is told: the text and the notices. */
  answer: string;
}

export type Move = { action: "read" | "compact" | "restart" } | { action: "say"; text: string };

export interface EditorState {
  activeFile: string | null;
  unsaved: string[];
  trusted: boolean;
  readsTranscripts: boolean;
}

export interface Choice {
  value: string | null;
  label: string;
  description: string;
  detail?: string;
  current?: boolean;
}

/** A question that the user must accept first. */
export interface Consent {
  question: string;
  detail: string;
  accept: string;
}

/** What `rulescope/watchFolder` asks of a client that says `watchesFolders`. It answers with LSP's file events. */
export interface FolderWatch {
  uri: string;
  watch: boolean;
  /** If given, only these entries matter. */
  names?: string[] | null;
  /** The sidecar has read the folder, so what is in it already needs no event. */
  known?: boolean;
}

/** `cost` is `tokens` with its unit. */
export interface Costed {
  tokens: string;
  cost?: string;
}

/** What `rulescope/panel` announces. A client that does not say `takesPatches` gets the whole `panel` instead. */
export interface Announcement {
  /** From the last panel, at first null, to the new one, which is null when no folder is open. */
  patch: Patch;
  /** The user's choices. The extension stores them unread, and hands them to the next sidecar. */
  remembered: unknown;
}

export interface Panel {
  /** The same as `rulescope show --json` gives for the active file. */
  report: unknown;
  strip: StripEntry[];
  /** Whose view is shown. Null when there is no subagent to choose. */
  subagent: SubagentPicker | null;
  notes: Note[];
  ring: Ring;
  timeline: Timeline;
  tree: { description: string; groups: TreeNode[] };
  status: { text: string; tooltip: string[]; eighths: number; level: Level };
  cuts: Cut[];
  guardrails: Guardrails;
  /** Null while its view is out of sight. */
  acrossRuns: { message: string; groups: TreeNode[] } | null;
}

export interface Guardrails extends Costed {
  source: string;
  facts: { title: string; text: string }[];
  warnings: string[];
  footnote: string;
  actions: Action[];
}

export type Level = "normal" | "warning" | "critical";

export interface StripEntry extends Costed {
  agent: string;
  title: string;
  tooltip: string;
  selected: boolean;
}

export interface SubagentPicker {
  label: string;
  tooltip: string;
  /** False of the main conversation. */
  chosen: boolean;
}

/** One of the extension's own commands, offered as a link. */
export interface Action {
  title: string;
  command: string;
  arguments?: unknown[];
}

export interface Note {
  icon: string;
  text: string;
  /** What a narrow view shows first, since it cuts the text short. */
  gist?: string;
  actions: Action[];
}

export interface Ring {
  label: string;
  level: Level;
  summary: string;
  /** Of the figures in `summary`, if it has any. */
  unit: string;
  heading: string;
  spoken: string;
  advice: string | null;
  categories: Category[];
  footnotes: string[];
}

export interface Category extends Costed {
  title: string;
  share: string;
  /** How much of the ring it fills, from 0 to 100. */
  size: number;
  /** The name of a theme chart colour or of a blend of two, or `free` or `unknown`. */
  colour: string;
}

export interface Timeline {
  label: string;
  tooltip: string;
  steps: Step[];
  /** The title of the button that reads the active file again, if there is an active file. */
  readAgain: string | null;
  /** True of the simulation, and false of a real run. */
  playable: boolean;
  /** A real run against our prediction, if its rules are known. */
  comparison: { summary: string; differences: Note[] } | null;
}

export type Arrival = Place & Costed & { label: string };

export interface Step extends Costed {
  kind: string;
  icon: string;
  title: string;
  rules: Arrival[];
  /** The skills and the like of which the model is told in this step. */
  items?: Arrival[];
  /** How many there are besides those named, or empty. */
  counted?: string;
  note: string | null;
  /** Says so if the step belongs to the run of another start folder. */
  elsewhere?: string | null;
  tooltip?: string;
  /** Changes whenever the delivered text does, and is null when there is none. */
  textVersion: string | null;
}

/** The addresses of the files that a repair has removed from the disk, and of those whose text it has changed. */
export interface Written {
  gone: string[];
  rewritten: string[];
}

/** Lines and characters count from 0, as they do in LSP. */
export interface Place {
  uri: string;
  line: number | null;
  character?: number | null;
  consent?: Consent;
}

export interface TreeNode {
  id: string;
  label: string;
  description: string;
  /** A file's row is drawn with these in place of the two above, which are still what is read aloud. */
  name?: string;
  detail?: string;
  tooltip: string[];
  icon?: string;
  colour?: string | null;
  opens?: Place | null;
  expanded?: boolean;
  children?: TreeNode[];
}

export interface Cut {
  uri: string;
  line: number;
  character: number;
  label: string;
  tooltip: string;
}
