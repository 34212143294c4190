// Keeps the reader's place in the address, so that it can be passed on and the browser's Back returns to it.

// Browsers refuse a page that rewrites its address as fast as a held key repeats.
const millisecondsBetweenAddresses = 150;
let addressTimer = 0;

function addressOfView() {
  const fields = new URLSearchParams({ step: currentStep().number });
  if (data.functions.length > 1) fields.set("function", currentFunction().name);
  if (view.graph) fields.set("graph", view.graph);
  if (view.selection) fields.set("select", view.selection);
  return `#${fields}`;
}

function writeAddress(method) {
  const address = addressOfView();
  if (location.hash === address) return;
  try {
    history[method](null, "", address);
  } catch (refusal) {
    // The preview in a mail program may have no history. The link beside the sentence still names the place.
    if (refusal.name !== "SecurityError") throw refusal;
  }
}

function writeAddressSoon() {
  if (addressTimer) return;
  writeAddress("replaceState");
  addressTimer = setTimeout(() => {
    addressTimer = 0;
    if (location.hash !== addressOfView()) writeAddressSoon();
  }, millisecondsBetweenAddresses);
}

// Changes the view as a link does: Back returns to the place before.
function jump(change, follows) {
  writeAddress("replaceState");
  change();
  writeAddress("pushState");
  show(follows);
}

function goToSendersPlace() {
  const firstError = data.remarks.find(remark => remark.kind === "error" && data.relatives.has(remark.on));
  Object.assign(view, { index: indexOfStep(data.sent.step), function: data.functions[0]?.index ?? -1, graph: "" });
  enterFunction(data.sent.function);
  view.selection = data.relatives.has(data.sent.selection) ? data.sent.selection : "";
  if (!view.selection && firstError) setSelection(firstError.on);
}

// Each of these takes one field of an address, and gives a complaint if the page has no such thing.
const fieldReaders = {
  step(text) {
    const number = /^\d+$/.test(text) ? Number(text) : NaN;
    view.selection = "";
    if (!Number.isNaN(number) && number !== data.sent.step) setStep(indexOfStep(number));
    return stepNumbered(number) ? "" : `no step ${text}, so this is step ${currentStep().number}`;
  },
  select(ref, fields) {
    if (ref && !data.relatives.has(ref)) return `nothing called “${ref}” to select`;
    const lastWithRow = lastStepWithRowFor(ref);
    if (!fields.has("step") && lastWithRow && !ssaRowsAt(currentStep().number).some(row => row.ref === ref)) {
      setStep(indexOfStep(lastWithRow));
    }
    setSelection(ref);
    return "";
  },
  function(name) {
    const named = data.functions.find(each => each.name === name);
    enterFunction(named?.index);
    return named ? "" : `no function “${name}”`;
  },
  graph(name) {
    if (!data.functions.some(each => each.graphs.some(graph => graph.name === name))) return `no graph “${name}”`;
    view.graph = name;
    return "";
  },
};

function followAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  goToSendersPlace();
  const complaints = Object.entries(fieldReaders).map(([name, read]) => fields.has(name) ? read(fields.get(name), fields) : "");
  show("either");
  if (complaints.some(Boolean)) showNotice(`This page has ${complaints.filter(Boolean).join(", and ")}.`);
}
