// Errors with their repairs, warnings and notes.

const classOfRepairMark = { "+": "added", "-": "removed" };

function makeRepair(lines) {
  const repair = make("div", "repair code");
  repair.append(...lines.map(({ mark, text }) => make("div", classOfRepairMark[mark], `${mark} ${text}`)));
  return repair;
}

function makeRemark(remark) {
  const entry = make("div", remark.kind);
  const title = entry.appendChild(make("div", "place", (remark.kind === "note" ? "" : `${remark.kind}, `) + remark.label));
  if (stepNumbered(remark.step)) {
    entry.dataset.step = remark.step;
    asLink(title);
  } else if (data.relatives.has(remark.on)) {
    entry.dataset.ref = remark.on;
    asLink(title);
  }
  entry.append(remark.explanation === undefined ? make("p", "", remark.text || "Bookmark")
                                                : appendProse(make("p", "prose"), remark.explanation));
  if (remark.repair?.length) entry.append(make("h3", "", "The smallest repair"), makeRepair(remark.repair));
  return entry;
}

function showRemarks() {
  const errors = data.remarks.filter(remark => remark.kind === "error").length;
  const isExplained = remark => remark.explanation !== undefined;
  // A plain explanation comes before the validator's own words.
  byId("remarks").append(...[...data.remarks].sort((one, other) => isExplained(other) - isExplained(one)).map(makeRemark));
  byId("remarksPane").hidden = byId("remarksTab").hidden = !data.remarks.length;
  byId("remarksPane").classList.toggle("urgent", errors > 0);
  if (errors) byId("remarksTab").textContent = byId("remarksTitle").textContent = errors > 1 ? "Errors" : "Error";
}
