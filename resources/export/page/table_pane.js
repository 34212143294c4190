// What the pass knows at this step, such as its table of values.

const mostTableRows = 200;
const markOfChange = { kept: "", added: "+", changed: "~", removed: "−" };

// The rows after a step and those that it removed, as `trace::rowsAt` gives them. An `until` of 0 is never.
function tableRowsAt(table, number) {
  const byPosition = new Map();
  for (const row of table.rows) {
    if (row.from > number) break;
    if (row.until && row.until < number) continue;
    let change = "kept";
    if (byPosition.has(row.position)) change = "changed";
    else if (row.until === number) change = "removed";
    else if (row.from === number) change = "added";
    byPosition.set(row.position, { position: row.position, cells: row.cells, change });
  }
  return [...byPosition.values()].sort((one, other) => one.position - other.position);
}

function makeTable(table) {
  const rows = tableRowsAt(table, currentStep().number);
  const changed = rows.findIndex(row => row.change !== "kept");
  const first = Math.max(0, Math.min(changed - mostTableRows / 2, rows.length - mostTableRows));
  const shown = rows.slice(first, first + mostTableRows);
  const element = make("table");
  const part = shown.length < rows.length ? `, rows ${first + 1} to ${first + shown.length} of ${rows.length}` : "";
  element.createCaption().textContent = table.title + part;
  element.createTHead().insertRow().append(...["", ...table.columns].map(column => make("th", "", column)));
  const body = element.createTBody();
  for (const row of shown) {
    const cells = row.cells.map(cell => appendLine(make("td"), valueAt(cell)));
    body.appendChild(make("tr", row.change)).append(make("td", "", markOfChange[row.change]), ...cells);
  }
  return element;
}

function showTables() {
  const { number } = currentStep();
  const tables = data.tables.filter(table => table.from <= number && (!table.until || number < table.until));
  const pane = byId("tables");
  byId("tablesPane").hidden = !tables.length;
  if (pane.dataset.shownAt === String(number)) return;
  pane.dataset.shownAt = number;
  pane.replaceChildren(...tables.map(makeTable));
  const changed = pane.querySelector("tbody tr:not(.kept)");
  if (changed) pane.scrollTop += changed.getBoundingClientRect().top - pane.getBoundingClientRect().top - pane.clientHeight / 2;
}
