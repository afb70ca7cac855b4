// The matrix of files against agents: a grid that the arrow keys walk, over a pane that explains the chosen cell.
import { Fragment } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { Path, shortenPaths } from "../webview/controls";
import { useFit } from "../webview/fit";
import { runCommand } from "../webview/host";
import type { Cell, Column, Row } from "./protocol";

/** A row goes by its label, so that the choice survives a change in the list. Column 0 holds the files' names. */
interface Choice {
  label: string;
  column: number;
}

const PAGE_ROWS = 10;

/** The first group, of rule files, has no title. `active` is whether the tab has the keyboard. */
export function Grid(props: { columns: Column[]; groups: { title: string; rows: Row[] }[]; active: boolean }) {
  const { columns, groups, active } = props;
  const rows = groups.flatMap((group) => group.rows);
  const [choice, choose] = useState<Choice>();
  const body = useRef<HTMLTableSectionElement>(null);
  useFit(body, shortenPaths, [groups]);
  const found = rows.findIndex((row) => row.label === choice?.label);
  const [top, left] = [Math.max(found, 0), Math.min(choice?.column ?? 0, columns.length)];
  const focus = (row: number, column: number) =>
    body.current?.querySelectorAll<HTMLTableRowElement>("[aria-selected]")[row]?.cells[column]?.focus();
  // VS Code gives the keyboard back to the page, but not always to the cell that had it.
  useEffect(() => {
    const resume = () => found >= 0 && document.activeElement === document.body && focus(top, left);
    if (active) resume();
    window.addEventListener("focus", resume);
    return () => window.removeEventListener("focus", resume);
  }, [active, found, left]);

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
    if (move) focus(within(move[0], rows.length - 1), within(move[1], columns.length));
    else if (event.key === "Enter" && rows[top]) open(rows[top], left);
    else return;
    event.preventDefault();
  };

  return (
    <>
      <div class="scroller">
        <table role="grid" aria-label="Files against agents" aria-readonly="true">
          <Head columns={columns} withItems={groups.length > 1} />
          <tbody ref={body} onKeyDown={onKeyDown}>
            {groups.map(({ title, rows: own }) => (
              <Fragment key={title}>
                {title && own.length > 0 && (
                  <tr class="kind">
                    <th scope="rowgroup" class="section-name">
                      {title}
                    </th>
                    <td role="presentation" colSpan={columns.length} />
                  </tr>
                )}
                {own.map((row) => (
                  <Line
                    key={row.label}
                    row={row}
                    stop={row === rows[top] ? left : -1}
                    chosen={row === rows[found]}
                    choose={choose}
                  />
                ))}
              </Fragment>
            ))}
          </tbody>
        </table>
      </div>
      <Reasons columns={columns} row={rows[found]} column={left} />
    </>
  );
}

function Head({ columns, withItems }: { columns: Column[]; withItems: boolean }) {
  const totals = (title: string, key: "launch" | "touch" | "items") => (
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
      {withItems && totals("Tokens of listed items", "items")}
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
            <Path text={row.label} />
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
        {isBlank ? !cell.unknown && "–" : cell.title}
        {!cell.certain && "?"}
        {cell.marks && <b> {cell.marks}</b>}
      </span>
      {cell.figure && <span class="figure">{cell.cost ?? cell.figure}</span>}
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
  const { line = null, character } = row.cells[column - 1] ?? {};
  if (row.opens) runCommand("rulescope.open", { ...row.opens, line, character });
}

function within(value: number, most: number): number {
  return Math.max(0, Math.min(value, most));
}
