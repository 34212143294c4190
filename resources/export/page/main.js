// Changes the view, shows it in every pane, and starts the page.

let lastFollowed = "either";

function enterFunction(index) {
  if (data.functions.some(each => each.index === index)) view.function = index;
}

function setStep(index) {
  view.index = Math.max(0, Math.min(index, data.steps.length - 1));
  enterFunction(currentStep().function);
}

function setSelection(ref) {
  view.selection = data.relatives.has(ref) ? ref : "";
  // What was inlined stands in another function than it comes from.
  enterFunction((data.ssa.find(row => row.ref === ref) ?? data.relatives.get(ref))?.function);
}

function showNotice(complaint = "") {
  const text = `${complaint} ${data.notice}`.trim();
  Object.assign(byId("notice"), { textContent: text, hidden: !text });
}

// `follows` says what the panes scroll to: the "step", the "selection", "either" of them, or "nothing".
function show(follows) {
  lastFollowed = follows === "nothing" ? "either" : follows;
  const targetAmong = rows => {
    if (follows !== "either") return rows[follows];
    return phiBeingWalked() ? rows.step : rows.selection ?? rows.step;
  };
  showNotice();
  showControls();
  showTables();
  showCode();
  const rowOfWalk = showPhis();
  showGraph();
  scrollToNewFunction();

  for (const pane of [listingPane, treePane, ssaPane]) {
    const target = targetAmong(lightPane(pane));
    if (target !== undefined) pane.reveal(target);
  }
  const phiRows = lightPane(phisToLight);
  const phiTarget = targetAmong({ ...phiRows, step: rowOfWalk ?? phiRows.step });
  if (phiTarget !== undefined) phiPane.reveal(phiTarget);
  for (const pane of [listingPane, treePane, ssaPane, phiPane]) pane.makeRowsInSight();
  if (sheet) {
    const target = targetAmong(lightPane(sheet));
    if (target !== undefined) viewport.reveal(sheet.areaOf(target));
    sheet.makePartsNear(viewport.area());
  }
  lightNames();
  writeAddressSoon();
}

async function start() {
  try {
    await loadData();
  } catch (failure) {
    byId("notice").textContent = "DecompressionStream" in window ? `This file is damaged or cut short (${failure.message}).`
                                                                  : "This page needs a browser of 2023 or later.";
    document.body.dataset.state = "failed";
    return;
  }
  document.body.dataset.state = "ready";
  setUpAppearance();
  setUpControls();
  listenForSearch();
  showRemarks();
  followAddress();
  addEventListener("popstate", followAddress);
}

start();
