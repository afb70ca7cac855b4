// The small controls that every page shares.
import "@vscode/codicons/dist/codicon.css";
import type { ComponentChildren, RefObject } from "preact";
import type { Action, Note } from "../protocol";
import "./controls.css";
import { runCommand } from "./host";
import type { Health } from "./messages";

export function Icon({ name }: { name: string }) {
  return <span class={`codicon codicon-${name}`} aria-hidden="true" />;
}

export function Path({ text }: { text: string }) {
  const folders = text.split(/(?<=\/)/);
  const name = folders.pop();
  return (
    <span class="path" title={text} aria-label={text}>
      <span class="folders">
        {folders.map((folder) => (
          <span>{folder}</span>
        ))}
      </span>
      <span class="file one-line">{name}</span>
    </span>
  );
}

/** Short of room, a path loses whole folders from its start, and only then the end of its name. */
export function shortenPaths(within: Element): void {
  for (const folder of within.querySelectorAll(".left-out")) folder.classList.remove("left-out");
  let paths = [...within.querySelectorAll(".folders")];
  // All are measured before any is changed, so that a thousand rows are laid out only once for each folder's depth.
  while (paths.length > 0) {
    paths = paths.filter((path) => path.scrollWidth > path.clientWidth && path.querySelector(":not(.left-out)"));
    for (const path of paths) path.querySelector(":not(.left-out)")!.classList.add("left-out");
  }
}

export function IconButton({ icon, title, onClick }: { icon: string; title: string; onClick: () => void }) {
  return (
    <button type="button" class="icon-button" title={title} aria-label={title} onClick={onClick}>
      <Icon name={icon} />
    </button>
  );
}

export function ActionButton({ action, look }: { action: Action; look: "link" | "button" }) {
  return (
    <button type="button" class={look} onClick={() => runCommand(action.command, ...(action.arguments ?? []))}>
      {action.title}
    </button>
  );
}

export function NoteLine({ icon, text, gist, actions = [] }: Omit<Note, "actions"> & Partial<Note>) {
  return (
    <div class="note">
      <Icon name={icon} />
      <p>
        <span class="words" title={text} data-gist={gist}>
          {text}
        </span>
        {actions.map((action) => [" ", <ActionButton action={action} look="link" />])}
      </p>
    </div>
  );
}

/** A card over the page, shown with `dialog.current.showModal()`. A click outside it, or in its footer, closes it. */
export function Card(props: {
  dialog: RefObject<HTMLDialogElement | null>;
  title: string;
  children: ComponentChildren;
}) {
  const { dialog, title, children } = props;
  const close = () => dialog.current?.close();
  const closes = (target: EventTarget | null) => target === dialog.current || (target as Element).closest("footer");
  return (
    <dialog ref={dialog} aria-label={title} onClick={({ target }) => closes(target) && close()}>
      <div class="card">
        <header>
          <h2>{title}</h2>
          <IconButton icon="close" title="Close" onClick={close} />
        </header>
        {children}
      </div>
    </dialog>
  );
}

const SHOW_LOG = { title: "Show log", command: "rulescope.showLog" };
const RESTART = { title: "Restart", command: "rulescope.restart" };
const DISMISS = { title: "Dismiss", command: "rulescope.dismissMessage" };

/** Says what happened to the sidecar, if anything did. */
export function HealthBanner({ health: { status, message } }: { health: Health }) {
  if (!message) return status === "starting" ? <NoteLine icon="watch" text="Starting…" /> : null;
  const broken = status === "stopped" || status === "failing";
  return (
    <div class={`banner ${broken ? "critical" : "warning"}`} role="alert">
      <NoteLine icon={broken ? "error" : "warning"} text={message} actions={[SHOW_LOG, broken ? RESTART : DISMISS]} />
    </div>
  );
}
