// Reads what core/exports/page.cpp recorded. Every line was printed there, and the script only puts lines in their places.

const data = {};

// Where the reader is. An empty `graph` is the one that the function opens with.
const view = { index: 0, selection: "", function: -1, graph: "" };

const currentStep = () => data.steps[view.index];
const currentFunction = () => data.functions.find(each => each.index === view.function);
const wordsOf = text => text ? text.split(" ") : [];

// How many items at the start of a list pass a test that no later one passes.
function countWhile(length, passes) {
  let low = 0;
  for (let high = length; low < high;) {
    const middle = (low + high) >> 1;
    if (passes(middle)) low = middle + 1; else high = middle;
  }
  return low;
}

// A timeline is one value, or `[step, value, step, value, ...]`. -1 is absent.
function valueAt(timeline, number = currentStep().number) {
  if (!Array.isArray(timeline)) return timeline;
  const changes = countWhile(timeline.length / 2, at => timeline[2 * at] <= number);
  return changes ? timeline[2 * changes - 1] : -1;
}

// Records are stored a field at a time, and a field of whole numbers as differences.
function recordsOf(fields) {
  const records = [];
  for (const [name, values] of Object.entries(fields)) {
    let sum = 0;
    (values.differences ?? values).forEach((value, at) => {
      (records[at] ??= {})[name] = values.differences ? sum += value : value;
    });
  }
  return records;
}

// The first step that the page has from a number on, or else its last.
function indexOfStep(number) {
  return Math.min(countWhile(data.steps.length, at => data.steps[at].number < number), data.steps.length - 1);
}

function stepNumbered(number) {
  const step = data.steps[indexOfStep(number)];
  return step.number === number ? step : undefined;
}

function groupBy(items, keyOf) {
  const groups = new Map();
  items.forEach((item, at) => {
    const key = keyOf(item, at);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  });
  return groups;
}

async function loadData() {
  const packed = atob(document.getElementById("data").textContent);
  const bytes = new Uint8Array(packed.length).map((_, at) => packed.charCodeAt(at));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  Object.assign(data, await new Response(stream).json());
  for (const name of ["steps", "listing", "tree", "ssa"]) data[name] = recordsOf(data[name]);
  for (const name of ["relatives", "phis"]) data[name] = new Map(recordsOf(data[name]).map(each => [each.ref, each]));
  data.replacements = new Map(recordsOf(data.replacements).map(each => [`v${each.value}`, each.by]));
  data.tables.forEach(table => { table.rows = recordsOf(table.rows); });
  data.remarksOn = groupBy(data.remarks.filter(remark => remark.on), remark => remark.on);
}
