// Shows what core/exports/page.cpp recorded. Every line was printed there; this only puts lines in their places.
"use strict";

const byId = id => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const svgSpace = "http://www.w3.org/2000/svg";
const indexOfStep = new Map(data.steps.map((step, index) => [step.n, index]));
const stepNumbered = number => data.steps[indexOfStep.get(number)];

const state = { index: -1, selection: data.selection, function: data.function, mode: data.mode, zoom: 1 };
const current = () => data.steps[state.index];
const relativesOf = ref => ref ? [ref, ...(data.links[ref] ?? []).slice(1)] : [];

function make(tag, className, text) {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

function fill(element, number, makeSpan = () => document.createElement("span")) {
  const line = data.lines[number];
  const spans = [];
  for (let at = 2; at < line.length; at += 3) {
    const span = makeSpan();
    span.textContent = line[at];
    span.style.color = span.style.fill = data.colours.styles[line[at + 1]];
    if (line[at + 2]) span.dataset.ref = line[at + 2];
    spans.push(span);
  }
  element.replaceChildren("  ".repeat(line[1]), ...spans);
  return element;
}

function rowOf(number) {
  const row = fill(document.createElement("div"), number);
  const ref = data.lines[number][0];
  if (ref) row.dataset.ref = ref;
  for (const remark of data.remarks.filter(each => ref && each.on === ref)) {
    row.classList.add(remark.kind === "note" ? "noted" : "faulty");
    row.title += remark.text + "\n";
  }
  return row;
}

// The SSA text

const ssa = [];

function splice(position, change) {
  if (change < 0) {
    ssa.splice(position, 1);
  } else {
    ssa.splice(position, 0, change);
  }
}

function moveTo(index) {
  while (state.index < index) {
    (data.steps[++state.index].splices ?? []).forEach(([position, change]) => splice(position, change));
  }
  while (state.index > index) {
    [...data.steps[state.index--].splices ?? []].reverse().forEach(([position, change]) => splice(position, ~change));
  }
}

let ssaRows = new Map();

function showText() {
  ssaRows = new Map(ssa.map(line => [line, ssaRows.get(line) ?? rowOf(line)]));
  const rows = document.createDocumentFragment();
  ssaRows.forEach(row => rows.append(row));
  byId("ssa").replaceChildren(ssa.length ? rows : make("p", "hint", "There is no IR yet at this step."));
}

// The control-flow tree and the phis

function showTree() {
  data.tree.forEach(([, step, owner], at) => {
    byId("tree").children[at].hidden = step > current().n || owner !== state.function;
  });
}

// The steps from the start of the walk that the current step is in.
function walkSoFar() {
  let first = current();
  while (stepNumbered(first.parent)?.edge) first = stepNumbered(first.parent);
  const start = indexOfStep.get(first.parent === first.n - 1 ? first.parent : first.n);
  return first.edge ? data.steps.slice(start, state.index + 1) : [];
}

function stepRow(step) {
  const row = fill(make("div", step === current() ? "prose current" : "prose"), step.text);
  row.dataset.step = step.n;
  return row;
}

function showPhis() {
  const walk = walkSoFar();
  const rows = walk.length ? [make("div", "heading", "This walk"), ...walk.map(stepRow)] : [];
  const phis = ssa.filter(line => data.phis[data.lines[line][0]] && data.links[data.lines[line][0]]?.[0] === state.function);
  if (walk.length && phis.length) rows.push(make("div", "heading", "Phis so far"));
  const open = phis.find(line => data.lines[line][0] === state.selection) ?? phis[0];
  for (const line of phis) {
    const row = rowOf(line);
    row.firstChild.remove();
    rows.push(row);
    if (line !== open) continue;
    const phi = data.phis[data.lines[line][0]];
    rows.push(...(phi.sources.filter(([step]) => step <= current().n).pop()?.[1] ?? []).map(rowOf));
    if (indexOfStep.has(phi.walk)) {
      const replay = make("div", "prose", `  ▸ Go to its walk, steps ${phi.walk} to ${phi.last}`);
      replay.dataset.step = phi.walk;
      replay.style.color = "var(--blue)";
      rows.push(replay);
    }
  }
  byId("phis").replaceChildren(...rows.length ? rows : [make("p", "hint", "There is no phi here at this step.")]);
}

// The graph

let shown = null;

function graphFor(mode) {
  const number = current().n;
  return data.graphs.find(graph => graph.function === state.function && graph.mode === mode &&
                                   graph.first <= number && number <= graph.last);
}

function openGraph(graph) {
  // The markup is the exporter's own, with every name in it escaped.
  byId("graph").innerHTML = graph.svg;
  const all = selector => [...byId("graph").querySelectorAll(selector)];
  shown = { graph, parts: [...all(".row"), ...all(".edge")], boxes: all(".box"), frames: all(".frame"), states: [] };
  if (graph.omitted) byId("graph").append(make("p", "hint", `${graph.omitted} more values are left out.`));
}

function showGraph() {
  const modes = new Set(data.graphs.filter(graph => graph.function === state.function).map(graph => graph.mode));
  const graph = graphFor(modes.has(state.mode) ? state.mode : [...modes].find(mode => mode !== "input")) ?? graphFor("input");
  byId("modes").replaceChildren(...[...modes].map(mode => {
    const button = make("button", "", mode);
    button.disabled = !graphFor(mode);
    button.setAttribute("aria-pressed", mode === graph?.mode);
    button.onclick = () => { state.mode = mode; show(true); };
    return button;
  }));
  if (!graph) {
    shown = null;
    byId("graph").replaceChildren(make("p", "hint", "This function has no graph."));
    return;
  }
  if (shown?.graph !== graph) openGraph(graph);
  const states = shown.parts.map(() => -1);
  graph.changes.forEach(([step, slot, value]) => { if (step <= current().n) states[slot] = value; });
  shown.parts.forEach((part, slot) => {
    if (states[slot] === shown.states[slot]) return;
    part.classList.toggle("absent", states[slot] < 0);
    part.classList.toggle("removed", states[slot] % 2 === 1);
    const text = part.querySelector("text");
    if (text && states[slot] >= 0) fill(text, states[slot] >> 1, () => document.createElementNS(svgSpace, "tspan"));
  });
  shown.states = states;
  shown.boxes.forEach(box => box.classList.toggle("absent", !box.querySelector(".row:not(.absent)")));
  shown.frames.forEach(frame => frame.classList.toggle("absent", shown.boxes[frame.dataset.box].classList.contains("absent")));
  const walked = new Set(walkSoFar().map(step => step.edge?.join()));
  byId("graph").querySelectorAll(".edge").forEach(edge => {
    edge.classList.toggle("current", walked.has([edge.dataset.from, edge.dataset.to].join()));
  });
  const svg = byId("graph").firstElementChild;
  const scale = state.zoom * Math.max(0.8, Math.min(1, byId("graph").clientWidth / svg.viewBox.baseVal.width));
  svg.style.width = `${svg.viewBox.baseVal.width * scale}px`;
  svg.style.height = `${svg.viewBox.baseVal.height * scale}px`;
}

// Selection and steps

function reveal(pane, element, share) {
  const frame = pane.getBoundingClientRect();
  const box = element.getBoundingClientRect();
  if (box.top < frame.top || box.bottom > frame.bottom || share === 0) pane.scrollTop += box.top - frame.top - frame.height * share;
  if (pane.id === "graph" && (box.left < frame.left || box.right > frame.right)) {
    pane.scrollLeft += (box.left + box.right - frame.left - frame.right) / 2;
  }
}

function light(followsSelection) {
  const related = relativesOf(state.selection);
  const about = current().about;
  for (const pane of ["listing", "tree", "ssa", "phis", "graph"].map(byId)) {
    const rows = [...pane.querySelectorAll("div[data-ref], .row")];
    const closest = refs => {
      const places = new Map(rows.filter(row => !row.hidden && !row.classList.contains("absent"))
                                 .reverse().map(row => [row.dataset.ref, row]));
      return refs.map(ref => places.get(ref)).find(Boolean);
    };
    const ofStep = closest(about) ?? closest(about.flatMap(relativesOf));
    const isRelated = new Set(related);
    for (const row of rows) {
      row.classList.toggle("selected", row.dataset.ref === state.selection);
      row.classList.toggle("related", isRelated.has(row.dataset.ref));
      row.classList.toggle("current", row === ofStep || about.includes(row.dataset.ref));
    }
    const wanted = followsSelection ? closest(related) : pane.querySelector(".prose.current") ?? ofStep;
    if (wanted) reveal(pane, wanted, 1 / 3);
  }
  document.querySelectorAll("span.selected").forEach(span => span.classList.remove("selected"));
  document.querySelectorAll(`span[data-ref="${state.selection}"]`).forEach(span => span.classList.add("selected"));
}

function show(followsSelection) {
  const step = current();
  const address = `#step=${step.n}` + (state.selection ? `&select=${state.selection}` : "");
  byId("position").textContent = `Step ${step.n} of ${data.stepCount}`;
  byId("position").href = address;
  history.replaceState(null, "", address);
  fill(byId("sentence"), step.text);
  byId("slider").value = state.index;
  byId("function").value = state.function;
  byId("first").disabled = byId("previous").disabled = state.index === 0;
  byId("last").disabled = byId("next").disabled = state.index === data.steps.length - 1;
  data.phases.forEach((phase, at) => {
    byId("phases").children[at].setAttribute("aria-pressed", phase.first <= step.n && step.n <= phase.last);
  });
  showText();
  showTree();
  showPhis();
  showGraph();
  light(followsSelection);
}

function enter(index) {
  if (data.functions.some(each => each.index === index)) state.function = index;
}

function goTo(index) {
  moveTo(Math.max(0, Math.min(index ?? state.index, data.steps.length - 1)));
  enter(current().function);
  show(false);
}

function stride(direction, visitsEvery) {
  let index = state.index + direction;
  while (!visitsEvery && !byId("every").checked && data.steps[index] && !data.steps[index].decision) index += direction;
  goTo(index);
}

function select(ref) {
  state.selection = ref in data.links ? ref : "";
  enter(data.links[ref]?.[0]);
  show(true);
}

function showFunctionStart() {
  const start = data.functions.find(each => each.index === state.function)?.start;
  for (const pane of ["listing", "ssa"].map(byId)) {
    const row = relativesOf(start).map(ref => pane.querySelector(`div[data-ref="${ref}"]`)).find(Boolean);
    if (row) reveal(pane, row, 0);
  }
}

function followAddress() {
  const asked = new URLSearchParams(location.hash.slice(1));
  const selection = asked.has("step") ? asked.get("select") : data.selection;
  goTo(indexOfStep.get(Number(asked.get("step"))) ?? indexOfStep.get(data.step));
  showFunctionStart();
  light(false);
  select(selection);
}

// Setting up

function setTheme(isDark) {
  document.documentElement.style.colorScheme = isDark ? "dark" : "light";
  for (const [name, colour] of Object.entries(isDark ? data.colours.dark : data.colours.light)) {
    document.documentElement.style.setProperty(`--${name}`, colour);
  }
}

function showFixedParts() {
  for (const [line, number] of data.listing) {
    byId("listing").appendChild(rowOf(line)).dataset.number = number;
  }
  data.tree.forEach(([line]) => byId("tree").append(rowOf(line)));
  data.functions.forEach(each => byId("function").add(new Option(each.name, each.index)));
  byId("function").hidden = data.functions.length < 2;
  for (const phase of data.phases) {
    const button = byId("phases").appendChild(make("button", "", phase.name));
    button.style.flex = data.steps.filter(step => phase.first <= step.n && step.n <= phase.last).length;
    button.onclick = () => goTo(indexOfStep.get(phase.first));
  }
  byId("slider").max = data.steps.length - 1;
  Object.assign(byId("notice"), { textContent: data.notice, hidden: !data.notice });
  byId("preview").append(data.preview ? Object.assign(new Image(), { src: data.preview, alt: "What the shader draws" })
                                      : make("p", "hint", `There is no picture: ${data.previewFailure}.`));
  byId("remarksPane").hidden = data.remarks.length === 0;
  for (const remark of data.remarks) {
    const entry = byId("remarks").appendChild(make("div", remark.kind, remark.text || "Bookmark"));
    entry.prepend(make("span", "code", (remark.kind === "note" ? "" : `${remark.kind}, `) + remark.label));
    Object.assign(entry.dataset, remark.step ? { step: remark.step } : { ref: remark.on });
  }
}

function listen() {
  byId("first").onclick = () => goTo(0);
  byId("last").onclick = () => goTo(Infinity);
  byId("previous").onclick = event => stride(-1, event.shiftKey);
  byId("next").onclick = event => stride(1, event.shiftKey);
  byId("sent").onclick = () => { location.hash = ""; };
  byId("slider").oninput = event => goTo(Number(event.target.value));
  byId("function").onchange = event => { enter(Number(event.target.value)); show(true); showFunctionStart(); };
  byId("smaller").onclick = () => { state.zoom /= 1.25; show(true); };
  byId("larger").onclick = () => { state.zoom *= 1.25; show(true); };
  byId("theme").onclick = () => setTheme(document.documentElement.style.colorScheme !== "dark");
  addEventListener("hashchange", followAddress);
  addEventListener("click", event => {
    const target = event.target.closest("[data-ref], [data-step]");
    if (target?.dataset.step) {
      goTo(indexOfStep.get(Number(target.dataset.step)));
    } else if (target) {
      select(target.dataset.ref);
    }
  });
  addEventListener("keydown", event => {
    const action = { ArrowRight: () => stride(1, event.shiftKey), ArrowLeft: () => stride(-1, event.shiftKey),
                     Home: () => goTo(0), End: () => goTo(Infinity), Escape: () => select("") }[event.key];
    if (action && !event.altKey && !event.target.matches?.("select, #slider")) {
      event.preventDefault();
      action();
    }
  });
}

setTheme(matchMedia("(prefers-color-scheme: dark)").matches);
showFixedParts();
listen();
followAddress();
