// The lines under the ring. A short view gives them two lines in all, until the user asks for the rest.
import { useRef, useState } from "preact/hooks";
import type { Action, Note } from "../protocol";
import { IconButton, NoteLine } from "./controls";
import { useFit } from "./fit";

export function Notes({ notes, advice, remedies }: { notes: Note[]; advice: string | null; remedies: Action[] }) {
  const box = useRef<HTMLDivElement>(null);
  const [whole, setWhole] = useState(false);
  const [isCut, setCut] = useState(false);
  const overflows = (part: Element) => part.scrollWidth > part.clientWidth || part.scrollHeight > part.clientHeight;
  useFit(box, (element) => setCut([element, ...element.querySelectorAll(".words")].some(overflows)));
  return (
    <div class={`notes ${whole ? "whole" : ""}`} hidden={!advice && notes.length === 0}>
      <div ref={box}>
        {advice && (
          <div role="status">
            <NoteLine icon="warning" text={advice} actions={remedies} />
          </div>
        )}
        {notes.map((note) => (
          <NoteLine {...note} />
        ))}
      </div>
      {(whole || isCut) && (
        <IconButton
          icon={whole ? "chevron-up" : "chevron-down"}
          title={whole ? "Shorten the notes" : "Show the notes in full"}
          onClick={() => setWhole(!whole)}
        />
      )}
    </div>
  );
}
