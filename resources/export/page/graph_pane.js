// Chooses the graph and the stage to show. A function has any number of named graphs, and the first is always there.

let sheet = null;
let graphOfSheet = null;
const viewport = new Viewport(byId("graph"), () => sheet?.makePartsNear(viewport.area()));

function stageNow(graph) {
  const { number } = currentStep();
  return graph?.stages.find(stage => stage.first <= number && number <= stage.last);
}

function wantedGraph() {
  const { graphs = [], firstGraph } = currentFunction() ?? {};
  return graphs.find(graph => graph.name === view.graph) ?? graphs.find(graph => graph.name === firstGraph);
}

function showGraphButtons(shown) {
  const holder = byId("modes");
  const graphs = (currentFunction()?.graphs ?? []).filter(graph => graph.stages.length);
  const names = graphs.map(graph => graph.name);
  // Buttons that stay keep the focus.
  if (holder.dataset.names !== names.join()) {
    holder.dataset.names = names.join();
    holder.replaceChildren(...names.map(name => Object.assign(make("button", "", name), {
      value: name, onclick: () => jump(() => { view.graph = name; }, "either"),
    })));
  }
  graphs.forEach((graph, at) => {
    holder.children[at].disabled = !stageNow(graph);
    holder.children[at].title = stageNow(graph) ? "" : "The page has no such graph at this step";
    holder.children[at].setAttribute("aria-pressed", graph === shown);
  });
}

function showLegend({ legend = [], caption = "" }) {
  byId("legend").replaceChildren(...legend.map(({ paint, meaning }) => {
    const entry = make("span", "", meaning);
    entry.prepend(makeSvg("svg", { width: 18, height: 8 }));
    entry.firstChild.append(makeSvg("path", { class: `paint${paint}`, d: "m0 4h14" }));
    return entry;
  }), ...caption ? [make("span", "", caption)] : []);
}

function showGraph() {
  const graph = stageNow(wantedGraph()) ? wantedGraph() : currentFunction()?.graphs.find(stageNow);
  const stage = stageNow(graph);
  showGraphButtons(graph);
  if (!stage) {
    sheet = viewport.picture = graphOfSheet = null;
    byId("graph").replaceChildren(make("p", "hint", "There is no function with a body, so there is no graph."));
    showLegend({});
    return;
  }
  if (stage !== sheet?.stage) {
    sheet = new Sheet(stage, currentFunction().start);
    showLegend(stage);
    viewport.show(sheet.svg);
  }
  // A pane that is out of sight has no size to start from.
  if (graph !== graphOfSheet && byId("graph").clientWidth) {
    graphOfSheet = graph;
    const first = sheet.rows.length ? sheet.areaOf(0) : { x: 0, width: 0 };
    viewport.startAt(first.x + first.width / 2);
  }
  sheet.litEdges = new Set([currentStep(), ...walkSoFar()].map(step => step.edge));
}
