// The SPIR-V listing, the control-flow tree and the SSA text.

const listingPane = new LineList(byId("listing"), "The module has no instructions.");
const treePane = new LineList(byId("tree"), "There is no control flow yet at this step.");
const ssaPane = new LineList(byId("ssa"), "There is no IR yet at this step.");
const functionOfPane = new Map();

function ssaRowsAt(number) {
  const rows = [];
  for (const row of data.ssa) {
    const line = valueAt(row.line, number);
    if (line >= 0) rows.push({ ref: row.ref, depth: row.depth, function: row.function, line });
  }
  return rows;
}

// The last step at which the SSA text has a row for something, or 0.
function lastStepWithRowFor(ref) {
  const timeline = data.ssa.findLast(row => row.ref === ref)?.line;
  if (timeline === undefined) return 0;
  return Array.isArray(timeline) && timeline.at(-1) < 0 ? timeline.at(-2) - 1 : data.steps.at(-1).number;
}

function showCode() {
  const { number } = currentStep();
  if (!listingPane.rows.length) listingPane.setRows(data.listing);
  treePane.setRows(data.tree.filter(row => row.madeAt <= number && row.function === view.function));
  ssaPane.setRows(ssaRowsAt(number));
}

// A pane that is out of sight cannot scroll, so it catches up when it is shown.
function scrollToNewFunction() {
  for (const pane of [listingPane, ssaPane]) {
    if (functionOfPane.get(pane) === view.function || !pane.element.clientHeight) continue;
    functionOfPane.set(pane, view.function);
    const [row] = formsOf(currentFunction()?.start).flatMap(form => pane.rowsOf(form));
    if (row !== undefined) pane.scrollTo(row, 0);
  }
}
