// One row of agents, with those that do not fit left to the picker, and the choice of a subagent.
import { useRef, useState } from "preact/hooks";
import type { StripEntry, SubagentPicker } from "../protocol";
import { Icon } from "./controls";
import { useFit } from "./fit";
import { runCommand } from "./host";
import "./strip.css";

export function Strip({ entries, subagent }: { entries: StripEntry[]; subagent: SubagentPicker | null }) {
  const row = useRef<HTMLDivElement>(null);
  const [left, setLeft] = useState(0);
  useFit(row, (element) => setLeft(giveWay(element)));
  return (
    <div ref={row} class="strip">
      <div class="agents" role="group" aria-label="Agents">
        {entries.map(({ agent, title, tokens, cost = tokens, tooltip, selected }) => (
          <button
            key={agent}
            title={tooltip}
            aria-pressed={selected}
            onClick={() => runCommand("rulescope.selectAgent", agent)}
          >
            <span class="one-line">{title}</span> <span class="figure">{cost}</span>
          </button>
        ))}
      </div>
      <button
        class="more"
        title="Select another agent"
        aria-label={left ? `Select another agent: ${left} more in use` : "Select another agent"}
        onClick={() => runCommand("rulescope.selectAgent")}
      >
        {left > 0 && `+${left}`}
        <Icon name="chevron-down" />
      </button>
      {subagent && <Subagent {...subagent} />}
    </div>
  );
}

/** First the others' costs give way, then the others from the end, and last the selected one's cost. Gives how many. */
function giveWay(row: HTMLElement): number {
  const others = [...row.querySelectorAll<HTMLElement>('[aria-pressed="false"]')];
  const overflows = () => row.scrollWidth > row.clientWidth;
  for (const button of row.querySelectorAll("button")) button.hidden = false;
  row.dataset.costs = "all";
  if (overflows()) row.dataset.costs = "selected";
  for (const button of others.reverse()) button.hidden = overflows();
  if (overflows()) row.dataset.costs = "none";
  return others.filter((button) => button.hidden).length;
}

function Subagent({ label, tooltip, chosen }: SubagentPicker) {
  return (
    <button
      class={`subagent ${chosen ? "chosen" : ""}`}
      title={tooltip}
      aria-label={`Select subagent: ${label}`}
      onClick={() => runCommand("rulescope.selectSubagent")}
    >
      <Icon name="type-hierarchy-sub" />
      {chosen && <span class="one-line">{label}</span>}
    </button>
  );
}
