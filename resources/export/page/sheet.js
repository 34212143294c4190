// One stage of a graph as SVG. It knows no kind of graph: there are only figures, and rows and edges that come and go.

const sheetMargin = 16;
const partsMadeAtOnce = 400;
// A character's advance as a share of the size, in the usual fonts of fixed pitch.
const fontPitch = 0.602;

function makeFigure(className, { x, y, figure }) {
  const group = makeSvg("g", { class: className, transform: `translate(${x} ${y})` });
  for (const [paint, ...geometry] of data.figures[figure].slice(2)) {
    const [left, top, width, height, rx] = geometry;
    group.append(geometry.length === 1 ? makeSvg("path", { class: `paint${paint}`, d: geometry[0] })
                                       : makeSvg("rect", { class: `paint${paint}`, x: left, y: top, width, height, rx }));
  }
  return group;
}

class Sheet {
  marks = {};
  litEdges = new Set();
  // How to bring each part that is made up to date.
  refreshers = [];

  // `start` is what stands for the function as a whole.
  constructor(stage, start) {
    this.stage = stage;
    this.boxes = recordsOf(stage.boxes);
    this.spots = new Map(recordsOf(stage.spots).map(spot => [spot.step, spot]));
    this.rows = [];
    for (const box of this.boxes) {
      box.firstRow = this.rows.length;
      box.refs.forEach((ref, row) => this.rows.push({ ref, box, top: stage.topPadding + row * stage.rowHeight }));
    }
    // The words about a fault stand for its instruction too, but only that is lit.
    const isFirstForRef = ({ ref, row }) => this.rows[row - 1]?.ref !== ref || this.rows[row].box.firstRow === row;
    const places = [...this.rows.map(({ ref }, row) => ({ ref, row })).filter(isFirstForRef), ...recordsOf(stage.covered)];
    if (this.rows.length) places.push({ ref: start, row: 0 });
    places.sort((one, other) => this.rows[one.row].box.isAside - this.rows[other.row].box.isAside);
    this.places = groupBy(places, place => place.ref);

    const frames = recordsOf(stage.frames);
    frames.forEach(frame => { this.rows[frame.titleRow].isTitle = true; });

    const size = length => length + 2 * sheetMargin;
    this.svg = makeSvg("svg", { viewBox: `${-sheetMargin} ${-sheetMargin} ${size(stage.width)} ${size(stage.height)}`,
                                "font-size": stage.characterWidth / fontPitch });
    this.layers = [
      { parts: frames, make: frame => this.makeFrame(frame) },
      { parts: recordsOf(stage.edges), make: (edge, at) => this.makeEdge(edge, at) },
      { parts: this.boxes, make: box => this.makeBox(box) },
    ].map(layer => ({ ...layer, group: this.svg.appendChild(makeSvg("g")), made: [] }));
  }

  // For a row four times its line, plus 1 if it is struck out and 2 if it is wrong. Edges follow the rows.
  stateOf(slot) {
    return valueAt(this.stage.slots[slot]);
  }

  rowsOf(ref) {
    return (this.places.get(ref) ?? []).map(place => place.row).filter(row => this.stateOf(row) >= 0);
  }

  rowsNaming(refs) {
    return [...this.rows.keys()].filter(row => this.stateOf(row) >= 0 && namesAny(this.stateOf(row) >> 2, refs));
  }

  // A step that has a spot lights that, and not what it is about.
  spotNow() {
    return this.spots.get(currentStep().number);
  }

  rowsOfSpot() {
    const spot = this.spotNow();
    return spot && [spot.row, spot.beadRow].filter(row => row >= 0 && row < this.rows.length);
  }

  setMarks(marks) {
    this.marks = marks;
    this.refreshers.forEach(refresh => refresh());
  }

  areaOf(row) {
    const { box, top } = this.rows[row];
    return { x: box.x, y: box.y + top, width: data.figures[box.figure][0], height: this.stage.rowHeight };
  }

  keepFresh(refresh) {
    refresh();
    this.refreshers.push(refresh);
  }

  makeFrame(frame) {
    const element = makeFigure("frame", frame);
    this.keepFresh(() => element.classList.toggle("absent", this.stateOf(frame.titleRow) < 0));
    return element;
  }

  makeEdge(edge, at) {
    const element = makeFigure("edge", edge);
    element.classList.toggle("aside", edge.isAside);
    this.keepFresh(() => {
      element.classList.toggle("absent", this.stateOf(this.rows.length + at) < 0);
      element.classList.toggle("current", this.spotNow() ? this.spotNow().edge === at : this.litEdges.has(`${edge.from} ${edge.to}`));
    });
    return element;
  }

  makeBox(box) {
    const element = makeFigure("box", box);
    element.classList.toggle("aside", box.isAside);
    element.classList.toggle("unreachable", box.isUnreachable);
    box.refs.forEach((_, row) => element.append(this.makeRow(box.firstRow + row)));
    this.keepFresh(() => element.classList.toggle("absent", box.refs.every((_, row) => this.stateOf(box.firstRow + row) < 0)));
    return element;
  }

  makeRow(at) {
    const { ref, top, isTitle } = this.rows[at];
    const { width, height } = this.areaOf(at);
    const element = makeSvg("g", { class: "row" });
    const across = isTitle ? { x: width / 2, "text-anchor": "middle" } : { x: this.stage.sidePadding };
    const text = makeSvg("text", { ...across, y: top + height * 3 / 4 });
    element.append(makeSvg("rect", { x: 2, y: top, width: Math.max(0, width - 4), height, rx: 3 }), text);
    if (ref) element.dataset.ref = ref;
    let shown;
    this.keepFresh(() => {
      for (const [name, rows] of Object.entries(this.marks)) element.classList.toggle(name, rows.has(at));
      const state = this.stateOf(at);
      if (state === shown) return;
      shown = state;
      element.classList.toggle("absent", state < 0);
      element.classList.toggle("struck", state % 2 === 1);
      element.classList.toggle("wrong", state % 4 >= 2);
      text.replaceChildren();
      if (state >= 0) appendLine(text, state >> 2);
    });
    return element;
  }

  // A large graph gets its parts as they come near the area that is in sight.
  makePartsNear(area) {
    const isSmall = this.layers.reduce((sum, layer) => sum + layer.parts.length, 0) <= partsMadeAtOnce;
    const isNear = ({ x, y, figure }) => x < area.x + 1.5 * area.width && x + data.figures[figure][0] > area.x - area.width / 2 &&
                                         y < area.y + 1.5 * area.height && y + data.figures[figure][1] > area.y - area.height / 2;
    for (const { parts, make, group, made } of this.layers) {
      // Parts keep their order whenever they are made, since an inner frame lies on the outer ones.
      let next = null;
      for (let at = parts.length - 1; at >= 0; --at) {
        if (!made[at] && (isSmall || isNear(parts[at]))) made[at] = group.insertBefore(make(parts[at], at), next);
        next = made[at] ?? next;
      }
    }
  }
}
