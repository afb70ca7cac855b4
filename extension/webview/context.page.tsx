// The Context view's page: the agent strip, the ring, the timeline and the guardrails.
import type { StripEntry } from "../protocol";
import "./context.css";
import { HealthBanner, NoteLine } from "./controls";
import { GuardrailsSection } from "./guardrails";
import { mount, runCommand } from "./host";
import { Gauge } from "./ring";
import { TimelineSection } from "./timeline";

function Strip({ entries }: { entries: StripEntry[] }) {
  return (
    <div class="strip" role="group" aria-label="Agents">
      {entries.map(({ agent, title, tokens, tooltip, selected }) => (
        <button
          key={agent}
          title={tooltip}
          aria-pressed={selected}
          onClick={() => runCommand("rulescope.selectAgent", agent)}
        >
          {title} <span class="figure">{tokens}</span>
        </button>
      ))}
    </div>
  );
}

mount(({ health, panel }) => (
  <main>
    <HealthBanner health={health} />
    {panel && (
      <>
        <Strip entries={panel.strip} />
        <Gauge ring={panel.ring} playable={panel.timeline.playable} />
        <div class="notes">
          {panel.notes.map((note) => (
            <NoteLine {...note} />
          ))}
        </div>
        <TimelineSection timeline={panel.timeline} advice={panel.ring.advice} />
        <GuardrailsSection guardrails={panel.guardrails} />
      </>
    )}
  </main>
));
