// What the sidecar says of rule files beyond standard LSP. Every string arrives ready to show.
import type { Choice, Place } from "../protocol";

declare module "../protocol" {
  interface Requests {
    /** Null when no folder is open. */
    audience: [{ uri: string }, Audience | null];
    /** Null when no folder is open, or when a later request has taken this one's place. */
    compare: [{ inUse: boolean }, Matrix | null];
    /** Takes back the last repair that the sidecar wrote. */
    undoRepair: [Record<string, never>, null];
    /** The text of a document after an undo or a redo. True if the disk and a repair's other files have followed. */
    followUndo: [{ uri: string; text: string }, boolean];
    /** For the workspace folder of `uri`, or else of the active file. Null if it was refused, which the sidecar says. */
    planSync: [{ uri?: string; adopt?: boolean }, SyncPlan | null];
    /** Null unless the repository is synced, and the save has left something to change. */
    planSyncAfterSave: [{ uri: string }, SyncPlan | null];
    applySync: [{ id: number }, null];
  }
}

export interface SyncPlan {
  id: number;
  /** The address of its workspace folder, with which to plan again. */
  uri: string;
  /** What each agent gets, the tokens and the patch. */
  text: string;
  files: number;
  /** How many of those go, their text having moved or their source having gone. */
  deleted: number;
  /** The workspace folder that it is for, if there are several. */
  folder?: string;
  /** Whether there are edits in copies that could go to their sources, and whether this plan takes them there. */
  canAdopt: boolean;
  adopts: boolean;
}

export interface Audience {
  question: string;
  /** The value of a file is its address. */
  agents: (Choice & { question: string; files: Choice[] })[];
}

/** One way to make a quick fix that leaves something to the user. */
export interface FixChoice extends Choice {
  command: string;
  arguments: unknown[];
}

export interface Matrix {
  subject: string;
  summary: string;
  columns: Column[];
  rows: Row[];
  /** The rows of skills and the like, by kind. */
  groups?: { title: string; rows: Row[] }[];
}

export interface Column {
  title: string;
  evidence: string;
  tooltip: string;
  launch: string;
  touch: string;
  items?: string;
}

export interface Row {
  label: string;
  opens: Place | null;
  differs: boolean;
  cells: Cell[];
}

export interface Cell {
  state: "launch" | "touch" | "offered" | "waiting" | "skipped";
  title: string;
  figure: string;
  /** The two parts of `figure`: its count, with the unit, and such marks as `×2`. */
  cost?: string;
  marks?: string;
  warns: boolean;
  certain: boolean;
  /** What the agent makes of an item is not modelled. */
  unknown?: boolean;
  reason: string;
  /** Where the agent cuts the file, if it does. */
  line: number | null;
  character?: number | null;
}

/** Tells the matrix whether its tab is in view, which a page cannot see for itself. */
export interface Visibility {
  type: "visibility";
  visible: boolean;
  active: boolean;
}
