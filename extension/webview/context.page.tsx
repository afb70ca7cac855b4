// The Context view's page: the agent strip, the ring, the timeline and the guardrails.
import { HealthBanner } from "./controls";
import "./context.css";
import { GuardrailsSection } from "./guardrails";
import { mount } from "./host";
import { Notes } from "./notes";
import { Gauge } from "./ring";
import { Strip } from "./strip";
import { NEW_RUN, TimelineSection } from "./timeline";

mount(({ health, panel }) => (
  <main>
    <HealthBanner health={health} />
    {panel && (
      <>
        <Strip entries={panel.strip} subagent={panel.subagent} />
        <Gauge ring={panel.ring} playable={panel.timeline.playable} />
        <Notes notes={panel.notes} advice={panel.ring.advice} remedies={panel.timeline.playable ? [NEW_RUN] : []} />
        <TimelineSection timeline={panel.timeline} />
        <GuardrailsSection guardrails={panel.guardrails} />
      </>
    )}
  </main>
));
