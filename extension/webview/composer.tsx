// The box in which a simulated message is typed, with the sidecar's completions for its mentions.
import { useMemo, useRef, useState } from "preact/hooks";
import "./composer.css";
import { IconButton, Path, shortenPaths } from "./controls";
import { useFit } from "./fit";
import { runCommand, useAnswer } from "./host";

export function Composer() {
  const input = useRef<HTMLInputElement>(null);
  const list = useRef<HTMLDivElement>(null);
  useFit(list, shortenPaths);
  // The text on each side of the cursor, as it was last typed.
  const [[before, after], setText] = useState<[string, string]>(["", ""]);
  const [isOffering, setOffering] = useState(false);
  const [chosen, choose] = useState(0);
  const answer = useAnswer("mentions", { before }, null);
  const offers = (isOffering && answer) || [];
  // Until the sidecar has answered for the latest key, the offers are for an earlier text.
  const answeredFor = useMemo(() => before, [answer]);

  const type = (start: string, end: string) => {
    setText([start, end]);
    setOffering(true);
    choose(0);
  };
  const accept = (text: string) => {
    const rest = after.replace(/^\S* ?/, "");
    input.current!.value = text + rest;
    input.current!.setSelectionRange(text.length, text.length);
    type(text, rest);
    setOffering(false);
  };
  const send = () => {
    if ((before + after).trim()) runCommand("rulescope.play", { action: "say", text: (before + after).trim() });
    setText(["", ""]);
    setOffering(false);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const [key, offer] = [event.isComposing ? "" : event.key, answeredFor === before ? offers[chosen] : undefined];
    const step = { ArrowDown: 1, ArrowUp: -1 }[key];
    // A mention that is typed out needs no accepting.
    if (key === "Enter" && (!offer || offers.some(({ text }) => text.trimEnd() === before))) send();
    else if (offer && step) choose((chosen + step + offers.length) % offers.length);
    else if (offer && (key === "Enter" || (key === "Tab" && !event.shiftKey))) accept(offer.text);
    else if (offer && key === "Escape") setOffering(false);
    else return ["ArrowLeft", "ArrowRight", "Home", "End"].includes(key) && setOffering(false);
    event.preventDefault();
  };

  return (
    <div class="composer">
      <input
        ref={input}
        role="combobox"
        aria-label="Message"
        aria-autocomplete="list"
        aria-controls="mentions"
        aria-expanded={offers.length > 0}
        aria-activedescendant={offers[chosen] && `mention-${chosen}`}
        placeholder="Try a message with @mentions"
        spellcheck={false}
        value={before + after}
        onInput={({ currentTarget: { value, selectionEnd } }) =>
          type(value.slice(0, selectionEnd!), value.slice(selectionEnd!))
        }
        onKeyDown={onKeyDown}
        onBlur={() => setOffering(false)}
      />
      <IconButton icon="send" title="Add to the run" onClick={send} />
      {/* A press on it must leave the focus in the box. */}
      <div
        ref={list}
        id="mentions"
        role="listbox"
        aria-label="Mentions"
        onMouseDown={(event) => event.preventDefault()}
      >
        {offers.map(({ label, text }, index) => (
          <div id={`mention-${index}`} role="option" aria-selected={index === chosen} onClick={() => accept(text)}>
            <Path text={label} />
          </div>
        ))}
      </div>
    </div>
  );
}
