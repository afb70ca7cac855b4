// A run's steps, with the controls that play a simulated one, or a real one's differences from our prediction.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Step, Timeline } from "../protocol";
import { Composer } from "./composer";
import { Icon, IconButton, NoteLine, Path, shortenPaths } from "./controls";
import { useFit } from "./fit";
import { runCommand, useAnswer } from "./host";
import "./timeline.css";

export const COMPACT = { title: "Compact", command: "rulescope.compact" };
export const NEW_RUN = { title: "New run", command: "rulescope.newRun" };

const FILE_STEPS = ["read", "touch"];

/** Lets a long path wrap after a slash, rather than in the middle of a name. */
const breakable = (text: string) => text.split(/(?<=\/)/).map((part) => [part, <wbr />]);

/** Marks all but the last folder of each mention, which a step of one line leaves out. */
const withMentions = (text: string) =>
  text
    .split(/(?<=@)(\S+\/)(?=[^\s/]+\/[^\s/]+)/)
    .map((part, index) => (index % 2 ? <span class="lead">{breakable(part)}</span> : breakable(part)));

/** Short of room, steps take one line each, but for as many of the latest as still fit whole. */
function tighten(list: HTMLElement): void {
  // One that the user has opened does not count.
  if (list.querySelector(".open")) return;
  const top = list.scrollTop;
  const overflows = () => list.scrollHeight > list.clientHeight;
  for (const step of list.querySelectorAll("[data-whole]")) step.removeAttribute("data-whole");
  list.removeAttribute("data-tight");
  if (list.toggleAttribute("data-tight", overflows()))
    for (const step of [...list.children].reverse()) {
      step.toggleAttribute("data-whole", true);
      if (!step.toggleAttribute("data-whole", !overflows())) break;
    }
  list.scrollTop = top;
}

export function TimelineSection({ timeline }: { timeline: Timeline }) {
  const list = useRef<HTMLOListElement>(null);
  const [scrolled, setScrolled] = useState(false);
  useFit(list, (element) => {
    tighten(element);
    shortenPaths(element);
  });
  useLayoutEffect(
    () => list.current?.scrollTo({ top: list.current.scrollHeight }),
    [timeline.steps.length, timeline.tooltip],
  );
  return (
    <section class={`timeline ${timeline.playable ? "" : "real"}`} aria-label="Timeline">
      <header>
        <h2 class="section-name">Timeline</h2>
        <button
          class="picker"
          title={timeline.tooltip}
          aria-label={`Select run: ${timeline.label}`}
          onClick={() => runCommand("rulescope.selectRun")}
        >
          <span class="one-line">{timeline.label}</span>
          <Icon name="chevron-down" />
        </button>
        {timeline.readAgain && (
          <IconButton
            icon="go-to-file"
            title={timeline.readAgain}
            onClick={() => runCommand("rulescope.play", { action: "read" })}
          />
        )}
        {timeline.playable && (
          <>
            <IconButton icon="fold" title={COMPACT.title} onClick={() => runCommand(COMPACT.command)} />
            <IconButton icon="debug-restart" title={NEW_RUN.title} onClick={() => runCommand(NEW_RUN.command)} />
          </>
        )}
      </header>
      <ol
        ref={list}
        class={scrolled ? "scrolled" : ""}
        onScroll={(event) => setScrolled(event.currentTarget.scrollTop > 0)}
      >
        {timeline.steps.map((step, index) => (
          <StepRow key={`${index} ${step.kind}`} step={step} index={index} />
        ))}
      </ol>
      {timeline.comparison && <Comparison {...timeline.comparison} />}
      {timeline.playable && <Composer />}
    </section>
  );
}

function Comparison({ summary, differences }: NonNullable<Timeline["comparison"]>) {
  if (differences.length === 0) return <NoteLine icon="pass" text={summary} />;
  return (
    <details class="comparison" open>
      <summary>
        <Icon name="chevron-right" />
        {summary}
      </summary>
      <div class="differences" tabIndex={0}>
        {differences.map((note) => (
          <NoteLine {...note} />
        ))}
      </div>
    </details>
  );
}

function StepRow({ step, index }: { step: Step; index: number }) {
  const [wanted, setWanted] = useState(false);
  const arrivals = [...step.rules, ...(step.items ?? [])];
  const opens = step.textVersion !== null || arrivals.length > 0;
  const open = wanted && opens;
  const tooltip = [step.elsewhere, step.tooltip ?? (step.textVersion && "Show the text delivered")].filter(Boolean);
  const heading = (
    <>
      <span class="title">
        {FILE_STEPS.includes(step.kind) ? <Path text={step.title} /> : withMentions(step.title)}
      </span>
      <span class="figure">{step.cost ?? step.tokens}</span>
    </>
  );
  return (
    <li class={`step ${step.kind} ${open ? "open" : ""} ${step.elsewhere ? "elsewhere" : ""}`}>
      <span class="marker">
        <Icon name={step.icon} />
      </span>
      <div class="body">
        {opens ? (
          <button class="heading" title={tooltip.join("\n")} aria-expanded={open} onClick={() => setWanted(!open)}>
            {heading}
            <Icon name={open ? "chevron-down" : "chevron-right"} />
          </button>
        ) : (
          <div class="heading" title={tooltip.join("\n")}>
            {heading}
          </div>
        )}
        {arrivals.map(({ label, tokens, cost = tokens, ...place }) => (
          <div class="arrival">
            <button class="link" onClick={() => runCommand("rulescope.open", place)}>
              + <Path text={label} />
            </button>
            <span class="figure">{cost}</span>
          </div>
        ))}
        {step.counted && (
          <p class="footnote counted one-line" title={step.counted}>
            {step.counted}
          </p>
        )}
        {step.note && (
          <p class="footnote" title={step.note}>
            {step.note}
          </p>
        )}
        {open && step.textVersion !== null && <DeliveredText index={index} version={step.textVersion} />}
      </div>
    </li>
  );
}

function DeliveredText({ index, version }: { index: number; version: string | null }) {
  const text = useAnswer("stepText", { index }, version);
  const box = useRef<HTMLPreElement>(null);
  useLayoutEffect(() => box.current?.parentElement?.scrollIntoView({ block: "nearest" }), [text === undefined]);
  return (
    <pre ref={box} tabIndex={0} aria-label="Text delivered">
      {text}
    </pre>
  );
}
