// The line that names the guardrails in force, and the card that opens from it.
import { useRef } from "preact/hooks";
import type { Guardrails } from "../protocol";
import { ActionButton, Card, Icon, IconButton, NoteLine } from "./controls";
import "./guardrails.css";
import { runCommand } from "./host";

export function GuardrailsSection({ guardrails }: { guardrails: Guardrails }) {
  const card = useRef<HTMLDialogElement>(null);
  const warnings = guardrails.warnings.map((text) => <NoteLine icon="warning" text={text} />);
  return (
    <section class="guardrails" aria-label="Guardrails">
      <header>
        <button
          class="in-force"
          title="Show the guardrails"
          aria-haspopup="dialog"
          onClick={() => card.current?.showModal()}
        >
          <span class="section-name">Guardrails</span> <span class="source one-line">{guardrails.source}</span>{" "}
          <span class="figure">{guardrails.cost ?? guardrails.tokens}</span>
          <Icon name="chevron-right" />
        </button>
        <IconButton icon="edit" title="Compose a task" onClick={() => runCommand("rulescope.composeTask")} />
      </header>
      <div class="warnings">{warnings}</div>
      <Card dialog={card} title="Guardrails">
        {guardrails.facts.length > 0 && (
          <dl>{guardrails.facts.map(({ title, text }) => [<dt>{title}</dt>, <dd>{text}</dd>])}</dl>
        )}
        {warnings}
        <p class="footnote">{guardrails.footnote}</p>
        <footer>
          {guardrails.actions.map((action) => (
            <ActionButton action={action} look="button" />
          ))}
        </footer>
      </Card>
    </section>
  );
}
