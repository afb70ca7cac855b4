// The matrix of files against agents: a grid that the arrow keys walk, over a pane that explains the chosen cell.
import { useMemo, useRef, useState } from "preact/hooks";
import { Icon } from "../webview/controls";
import { runCommand } from "../webview/host";
import type { Cell, Column, Row } from "./protocol";

/** A row goes by its label, so that the choice survives a change in the list. Column 0 holds the files' names. */
interface Choice {
  label: string;
  column: number;
}

const PAGE_ROWS = 10;

export function Grid({ columns, rows }: { columns: Column[]; rows: Row[] }) {
  const [choice, choose] = useState<Choice>();
  const body = useRef<HTMLTableSectionElement>(null);
  const found = rows.findIndex((row) => row.label === choice?.label);
  const [top, left] = [Math.max(found, 0), Math.min(choice?.column ?? 0, columns.length)];

  const onKeyDown = (event: KeyboardEvent) => {
    const far = event.ctrlKey || event.metaKey;
    const moves: Record<string, [number, number]> = {
      ArrowUp: [top - 1, left],
      ArrowDown: [top + 1, left],
      ArrowLeft: [top, left - 1],
      ArrowRight: [top, left + 1],
      PageUp: [top - PAGE_ROWS, left],
      PageDown: [top + PAGE_ROWS, left],
      Home: [far ? 0 : top, 0],
      End: [far ? rows.length : top, columns.length],
    };
    // With a modifier, the other keys belong to the workbench.
    const move = event.altKey || (far && !["Home", "End"].includes(event.key)) ? undefined : moves[event.key];
    if (move) body.current?.rows[within(move[0], rows.length - 1)]?.cells[within(move[1], columns.length)]?.focus();
    else if (event.key === "Enter" && rows[top]) open(rows[top], left);
    else return;
    event.preventDefault();
  };

  return (
    <>
      <div class="scroller">
        <table role="grid" aria-label="Instruction files against agents" aria-readonly="true">
          <Head columns={columns} />
          <tbody ref={body} onKeyDown={onKeyDown}>
            {rows.map((row, index) => (
              <Line
                key={row.label}
                row={row}
                stop={index === top ? left : -1}
                chosen={index === found}
                choose={choose}
              />
            ))}
          </tbody>
        </table>
      </div>
      <Reasons columns={columns} row={rows[found]} column={left} />
    </>
  );
}

function Head({ columns }: { columns: Column[] }) {
  const totals = (title: string, key: "launch" | "touch") => (
    <tr class="totals">
      <th scope="row">{title}</th>
      {columns.map((column) => (
        <td class="figure">{column[key]}</td>
      ))}
    </tr>
  );
  return (
    <thead>
      <tr>
        <td />
        {columns.map(({ title, evidence, tooltip }) => (
          <th scope="col" title={tooltip}>
            {title}
            <div class="evidence">{evidence}</div>
          </th>
        ))}
      </tr>
      {totals("Tokens at launch", "launch")}
      {totals("Tokens on touch", "touch")}
    </thead>
  );
}

/** `stop` is the column at which Tab enters the grid, if that is in this row. */
function Line(props: { row: Row; stop: number; chosen: boolean; choose: (choice: Choice) => void }) {
  const { row, stop, chosen, choose } = props;
  // A key press then redraws two rows, not hundreds.
  return useMemo(() => {
    const focusable = (column: number) => ({
      tabIndex: column === stop ? 0 : -1,
      onFocus: () => choose({ label: row.label, column }),
    });
    return (
      <tr class={row.differs ? "differs" : ""} aria-selected={chosen}>
        <th scope="row" title={row.label} {...focusable(0)}>
          <span class="mark" role="img" aria-label={row.differs ? "The agents differ:" : "The agents agree:"}>
            {row.differs ? "≠" : "="}
          </span>
          <span class={row.opens ? "name opens" : "name"} onClick={() => open(row, 0)}>
            <bdi>{row.label}</bdi>
          </span>
        </th>
        {row.cells.map((cell, index) => (
          <td
            title={cell.reason}
            aria-label={`${cell.title}. ${cell.reason}`}
            onDblClick={() => open(row, index + 1)}
            {...focusable(index + 1)}
          >
            <Verdict cell={cell} />
          </td>
        ))}
      </tr>
    );
  }, [row, stop, chosen]);
}

function Verdict({ cell }: { cell: Cell }) {
  const isBlank = cell.state === "skipped" && !cell.warns;
  return (
    <div class={`verdict ${cell.state} ${cell.warns ? "warns" : ""}`}>
      <span>
        {isBlank ? "–" : cell.title}
        {!cell.certain && "?"}
      </span>
      {cell.figure && (
        <span class="figure">
          {cell.warns && <Icon name="warning" />}
          {cell.figure}
        </span>
      )}
    </div>
  );
}

/** The chosen cell's reason or, on a file's name, every agent's. */
function Reasons({ columns, row, column }: { columns: Column[]; row: Row | undefined; column: number }) {
  return (
    <section class="reasons" aria-label="Reasons" tabIndex={row ? 0 : -1}>
      {row ? (
        <>
          <h2>{row.label}</h2>
          <dl>
            {row.cells.map(
              (cell, index) =>
                (column === 0 || column === index + 1) && (
                  <>
                    <dt>{columns[index]?.title}</dt>
                    <dd class="state">{cell.title}</dd>
                    <dd>{cell.reason}</dd>
                  </>
                ),
            )}
          </dl>
        </>
      ) : (
        <p class="footnote">Choose a cell to read its reason. The arrow keys move, and Enter opens the file.</p>
      )}
      <p class="footnote legend">≠ the agents differ · – not loaded · ×2 sent twice · ? not certain · ≈ an estimate</p>
    </section>
  );
}

function open(row: Row, column: number): void {
  if (row.opens) runCommand("rulescope.open", { ...row.opens, line: row.cells[column - 1]?.line ?? null });
}

function within(value: number, most: number): number {
  return Math.max(0, Math.min(value, most));
}
