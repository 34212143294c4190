// The function's phis with their sources, and the walk that the step is in.

const phiPane = new LineList(byId("phis"), "There is no phi here at this step.");

// The selected phi, if the step is one of its walk.
function phiBeingWalked() {
  const phi = data.phis.get(view.selection);
  const { number } = currentStep();
  return phi && phi.walkFirst <= number && number <= phi.walkLast ? phi : undefined;
}

// The steps from the start of the walk up to the current one.
function walkSoFar() {
  const phi = phiBeingWalked();
  if (phi) return data.steps.slice(indexOfStep(phi.walkFirst), view.index + 1);
  let first = currentStep();
  while (stepNumbered(first.parent)?.isWalk) first = stepNumbered(first.parent);
  if (!first.isWalk) return [];
  return data.steps.slice(indexOfStep(first.parent === first.number - 1 ? first.parent : first.number), view.index + 1);
}

function rowsInside(phi) {
  const lines = phi.sources.map(source => valueAt(source)).filter(line => line >= 0);
  const rows = lines.map(line => ({ line, kind: "source" }));
  if (stepNumbered(phi.walkFirst)) {
    const steps = phi.walkFirst === phi.walkLast ? `step ${phi.walkFirst}` : `steps ${phi.walkFirst} to ${phi.walkLast}`;
    rows.push({ text: `Go to its walk, ${steps}`, kind: "prose command", step: phi.walkFirst, ref: phi.ref });
  }
  return rows;
}

// Gives the row of the current step, if it has one.
function showPhis() {
  const walk = walkSoFar().map(step => ({
    line: step.sentence, step: step.number, kind: step === currentStep() ? "prose now" : "prose",
  }));
  const phis = ssaPane.rows.filter(row => row.function === view.function && data.phis.has(row.ref));
  const selected = new Set(data.phis.has(view.selection) ? [view.selection] : formsOf(view.selection));
  const opensFirst = !walk.length && !data.phis.has(view.selection);
  const open = phis.find(row => selected.has(row.ref)) ?? (opensFirst ? phis[0] : undefined);
  const heading = text => walk.length ? [{ text, kind: "heading" }] : [];
  phiPane.setRows([
    ...heading("This walk"),
    ...walk,
    ...phis.length ? heading("Phis so far") : [],
    ...phis.flatMap(row => [{ ref: row.ref, line: row.line }, ...row === open ? rowsInside(data.phis.get(row.ref)) : []]),
  ]);
  return walk.length ? walk.length : undefined;
}

// Unlike the other panes it does not hold everything, so it lights only phis, and only themselves.
const phisToLight = {
  rowsOf: ref => phiPane.rowsOf(ref).slice(0, 1),
  rowsNaming: () => [],
  setMarks: marks => phiPane.setMarks(marks),
};
