// The page of the tab "Compare agents".
import { useEffect, useRef, useState } from "preact/hooks";
import { Grid } from "../language/matrix";
import "../language/matrix.css";
import type { Visibility } from "../language/protocol";
import { HealthBanner, Icon } from "./controls";
import { mount, useAnswer } from "./host";
import type { PagePanel } from "./messages";

function Comparison({ panel }: { panel: PagePanel }) {
  const [inUse, setInUse] = useState(false);
  const [onlyDifferences, setOnlyDifferences] = useState(false);
  // A new panel means that something has changed. A hidden tab asks once, when it is shown again.
  const shown = useRef(panel);
  const { visible, active } = useVisibility();
  if (visible) shown.current = panel;
  const matrix = useAnswer("compare", { inUse }, shown.current);
  if (!matrix) return <p class="footnote waiting-note">Comparing…</p>;
  const groups = [{ title: "", rows: matrix.rows }, ...(matrix.groups ?? [])].map(({ title, rows }) => ({
    title,
    rows: rows.filter((row) => row.differs || !onlyDifferences),
  }));
  return (
    <>
      <header>
        <p>
          <strong>{matrix.summary}</strong> <span class="subject">{matrix.subject}</span>
        </p>
        <Toggle title="Only agents in use" on={inUse} set={setInUse} />
        <Toggle title="Only differences" on={onlyDifferences} set={setOnlyDifferences} />
      </header>
      <Grid columns={matrix.columns} groups={groups} active={active} />
    </>
  );
}

function Toggle({ title, on, set }: { title: string; on: boolean; set: (on: boolean) => void }) {
  return (
    <button type="button" class="toggle" role="checkbox" aria-checked={on} onClick={() => set(!on)}>
      <Icon name="check" />
      {title}
    </button>
  );
}

function useVisibility() {
  const [state, setState] = useState({ visible: true, active: true });
  useEffect(() => {
    const listen = ({ data }: MessageEvent<Visibility>) => data.type === "visibility" && setState(data);
    window.addEventListener("message", listen);
    return () => window.removeEventListener("message", listen);
  }, []);
  return state;
}

mount(({ health, panel }) => (
  <main>
    <HealthBanner health={health} />
    {panel && <Comparison panel={panel} />}
    {!panel && health.status === "running" && <p class="waiting-note">Open a folder to compare agents on it.</p>}
  </main>
));
