// Decides which rows of a pane stand for something. A pane gives `rowsOf(ref)` and `rowsNaming(refs)`, both as numbers.

// Something and what has taken its place at this step.
function withReplacements(ref) {
  const chain = [ref];
  for (let by; (by = valueAt(data.replacements.get(chain.at(-1)) ?? -1)) >= 0;) chain.push(`v${by}`);
  return chain;
}

// The same thing in each of its forms, the closest first.
function formsOf(ref) {
  return ref ? [...new Set([ref, ...wordsOf(data.relatives.get(ref)?.others)].flatMap(withReplacements))] : [];
}

// Its own rows; or else those that name it, as for a parameter; or else those of the block or function that it is from.
function rowsStandingFor(pane, ref) {
  const rowsOfForms = each => formsOf(each).flatMap(form => pane.rowsOf(form));
  let rows = rowsOfForms(ref);
  if (ref && !rows.length) rows = pane.rowsNaming(new Set(formsOf(ref)));
  for (let inner = ref, home; !rows.length && (home = data.relatives.get(inner)?.home) && home !== inner; inner = home) {
    rows = rowsOfForms(home);
  }
  return rows;
}

// Marks the rows of the selection and of the step, and gives the first of each.
function lightPane(pane) {
  const related = rowsStandingFor(pane, view.selection);
  const about = wordsOf(currentStep().about);
  const spot = pane.rowsOfSpot?.();
  const [ofStep] = spot ?? about.flatMap(formsOf).flatMap(form => pane.rowsOf(form));
  const current = spot ?? about.flatMap(ref => pane.rowsOf(ref));
  pane.setMarks({
    related: new Set(related),
    selected: new Set(view.selection ? pane.rowsOf(view.selection) : []),
    current: new Set([ofStep, ...current]),
  });
  return { selection: related[0], step: ofStep };
}

// A name that is selected is outlined wherever it stands.
function lightNames() {
  const rule = view.selection ? `span[data-name="${view.selection}"] { outline: 1px solid var(--accent); }` : "";
  // Any write makes the browser style the whole page again.
  if (byId("selectedNames").textContent !== rule) byId("selectedNames").textContent = rule;
}
