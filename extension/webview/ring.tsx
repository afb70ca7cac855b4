// The ring that shows how full the context window is, and the breakdown that opens from it.
import { useRef } from "preact/hooks";
import type { Category, Ring } from "../protocol";
import { ActionButton, Card } from "./controls";
import "./ring.css";
import { COMPACT, NEW_RUN } from "./timeline";

// Of the ring's 100. A thinner slice would be less than a pixel, and so not be seen at all.
const THINNEST = 0.7;

export function Gauge({ ring, playable }: { ring: Ring; playable: boolean }) {
  const card = useRef<HTMLDialogElement>(null);
  return (
    <section class={`gauge ${ring.level}`}>
      <button class="ring" title="Show the breakdown" aria-haspopup="dialog" onClick={() => card.current?.showModal()}>
        <Arcs ring={ring} />
      </button>
      <div class="legend">
        <p class="summary">
          {ring.summary} {ring.unit}
        </p>
        <Categories categories={ring.categories} />
      </div>
      <Card dialog={card} title="Context window">
        <p class="figure">{ring.heading}</p>
        <div class="bar" aria-hidden="true">
          {filled(ring).map(({ title, colour, size }) => (
            <span key={title} class={colour} style={{ width: `${size}%` }} />
          ))}
        </div>
        <Categories categories={ring.categories} withShares />
        {ring.footnotes.map((text) => (
          <p class="footnote">{text}</p>
        ))}
        {playable && (
          <footer>
            <ActionButton action={COMPACT} look="button" />
            <ActionButton action={NEW_RUN} look="button" />
          </footer>
        )}
      </Card>
    </section>
  );
}

function filled(ring: Ring): Category[] {
  return ring.categories.filter(({ colour, size }) => colour !== "free" && size > 0);
}

function Arcs({ ring }: { ring: Ring }) {
  const circle = { cx: 36, cy: 36, r: 31, pathLength: 100 };
  let start = 0;
  return (
    <svg viewBox="0 0 72 72" role="img" aria-label={ring.spoken}>
      <circle {...circle} class="track" />
      {filled(ring).map(({ title, colour, size }) => {
        const [offset, length] = [-start, Math.max(size, THINNEST)];
        start += length;
        return (
          <circle
            {...circle}
            key={title}
            class={`arc ${colour}`}
            stroke-dasharray={`${length} 100`}
            stroke-dashoffset={offset}
          />
        );
      })}
      <text x="36" y="36" class={ring.label.length > 3 ? "long" : ""}>
        {ring.label}
      </text>
    </svg>
  );
}

function Categories({ categories, withShares }: { categories: Category[]; withShares?: boolean }) {
  return (
    <table class="categories">
      <tbody>
        {categories.map(({ title, colour, tokens, cost = tokens, share }) => (
          <tr key={title} class={colour}>
            <th scope="row" class="one-line" title={title}>
              <span class="swatch" />
              {title}
            </th>
            <td class="figure">{cost}</td>
            {withShares && <td class="figure share">{share}</td>}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
