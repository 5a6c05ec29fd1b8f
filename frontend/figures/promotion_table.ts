/** The dtype that each pair of operands gives. torch computed every cell; this only shows them. */

import { button, fill, h } from "../parts/dom";
import "./promotion_table.css";

interface State {
  rows: string[];
  columns: Record<string, string[]>; // for each kind of b
  outcomes: string[]; // a dtype's name, or an error
  tables: Record<string, Record<string, number[][]>>; // by operation and kind of b, into outcomes
}

const raises = (outcome: string) => outcome.includes(":");
const short = (name: string) => name.replace(/^(u|i|f|bf)[a-z]*(\d+)$/, "$1$2");

export default ({ rows, columns, outcomes, tables }: State) => {
  const select = (names: string[]) =>
    h(
      "select",
      { onchange: draw },
      names.map((name) => h("option", {}, name)),
    );
  const [operation, kind] = [select(Object.keys(tables)), select(Object.keys(columns))];
  const [table, verdict] = [h("table", { onkeydown }), h("div", { role: "status" })];
  let [row, column] = [rows.indexOf("int64"), rows.indexOf("float16")];
  let cells: HTMLElement[][] = [];

  const outcomeAt = (i: number, j: number) => outcomes[tables[operation.value][kind.value][i][j]];

  function pick(i: number, j: number): HTMLElement {
    const names = columns[kind.value];
    row = Math.max(0, Math.min(i, rows.length - 1));
    column = Math.max(0, Math.min(j, names.length - 1));
    const chosen = cells[row][column];
    for (const cell of cells.flat()) {
      cell.ariaPressed = String(cell === chosen);
      cell.tabIndex = cell === chosen ? 0 : -1;
    }
    const outcome = outcomeAt(row, column);
    const said = [
      `With a in ${rows[row]}, and b ${kind.value.replace("number", names[column])}`,
      names.length === rows.length && ` in ${names[column]}`,
      ", ",
      h("code", {}, operation.value),
      raises(outcome) ? ` raises ${outcome}` : ` gives ${outcome}.`,
    ];
    fill(verdict, h("p", { class: raises(outcome) ? "sb-bad" : "sb-good" }, said));
    return chosen;
  }

  function onkeydown(event: KeyboardEvent) {
    const down = { ArrowUp: -1, ArrowDown: 1 }[event.key] ?? 0;
    const right = { ArrowLeft: -1, ArrowRight: 1 }[event.key] ?? 0;
    if (!down && !right) return;
    event.preventDefault();
    pick(row + down, column + right).focus();
  }

  function draw() {
    const names = columns[kind.value];
    cells = rows.map((a, i) =>
      names.map((b, j) => {
        const outcome = outcomeAt(i, j);
        const cell = button(raises(outcome) ? "✗" : short(outcome), () => pick(i, j));
        cell.ariaLabel = `${a} with ${b}: ${raises(outcome) ? "raises" : outcome}`;
        if (outcome !== a) cell.className = raises(outcome) ? "sb-raises" : "sb-changed";
        return cell;
      }),
    );
    const heads = names.map((name) => h("th", { scope: "col" }, short(name)));
    const body = cells.map((line, i) =>
      h(
        "tr",
        {},
        h("th", { scope: "row" }, short(rows[i])),
        line.map((cell) => h("td", {}, cell)),
      ),
    );
    fill(table, h("tr", {}, h("th", { scope: "col" }, "a╲b"), heads), body);
    pick(row, column);
  }

  draw();
  const controls = [h("label", {}, "Operation", operation), h("label", {}, "b is", kind)];
  const key = "a is a tensor with axes. Bold: the result has another dtype than a. ✗: it raises.";
  return [
    h("div", { class: "sb-controls" }, controls),
    table,
    h("p", { class: "sb-facts" }, key),
    verdict,
  ];
};
