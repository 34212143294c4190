// A pane of rows that the mouse and the keyboard can pick from. A long one makes its rows as they come into sight.

const rowsInChunk = 50;
const chunksMadeAtOnce = 6;
const rowHeight = 19;

function areSameRows(some, others) {
  const isSame = (row, at) => ["line", "text", "ref", "step", "depth", "kind"].every(key => row[key] === others[at][key]);
  return some.length === others.length && some.every(isSame);
}

// A row has a `line` or a `text`, and may have a `ref` to select, a `step` to go to, a `depth`, a `number` and a `kind`.
class LineList {
  rows = [];
  chunks = [];
  made = new Map();
  marks = {};
  cursor = 0;

  constructor(element, hintWhenEmpty) {
    this.element = element;
    this.hint = element.appendChild(make("p", "hint", hintWhenEmpty));
    this.sheet = element.appendChild(make("div", "sheet"));
    element.addEventListener("scroll", () => this.makeRowsInSight());
    element.addEventListener("keydown", event => this.onKey(event));
    element.addEventListener("focus", () => this.bringCursorIntoSight());
    element.addEventListener("click", event => {
      const row = event.target.closest(".row");
      if (row) this.setCursor(Number(row.dataset.at));
    });
    new ResizeObserver(() => this.makeRowsInSight()).observe(element);
  }

  // A chunk whose rows are as they were stays, and with it any text that the reader has marked.
  setRows(rows) {
    const before = this.rows;
    const rowsOfChunk = (list, number) => list.slice(number * rowsInChunk, (number + 1) * rowsInChunk);
    const count = Math.ceil(rows.length / rowsInChunk);
    this.rows = rows;
    this.places = groupBy([...rows.keys()], at => rows[at].ref);
    this.hint.hidden = rows.length > 0;
    this.cursor = Math.max(0, Math.min(this.cursor, rows.length - 1));
    for (const chunk of this.chunks.splice(count)) {
      this.empty(chunk);
      chunk.remove();
    }
    for (let number = 0; number < count; ++number) {
      const chunk = this.chunks[number] ??= this.sheet.appendChild(make("div"));
      const wanted = rowsOfChunk(rows, number);
      if (chunk.firstChild && areSameRows(rowsOfChunk(before, number), wanted)) continue;
      this.empty(chunk);
      chunk.style.height = `${wanted.length * rowHeight}px`;
      if (count <= chunksMadeAtOnce) this.makeChunk(number);
    }
  }

  empty(chunk) {
    for (const element of chunk.children) this.made.delete(Number(element.dataset.at));
    chunk.replaceChildren();
  }

  rowsOf(ref) {
    return this.places.get(ref) ?? [];
  }

  rowsNaming(refs) {
    return [...this.rows.keys()].filter(at => this.rows[at].line >= 0 && namesAny(this.rows[at].line, refs));
  }

  setMarks(marks) {
    this.marks = marks;
    this.made.forEach((element, at) => this.mark(element, at));
  }

  mark(element, at) {
    for (const [name, rows] of Object.entries(this.marks)) element.classList.toggle(name, rows.has(at));
    element.classList.toggle("cursor", at === this.cursor);
    element.setAttribute("aria-selected", element.classList.contains("selected"));
  }

  makeRow(at) {
    const row = this.rows[at];
    const element = make("div", `row ${row.kind ?? ""}`, "  ".repeat(row.depth ?? 0) + (row.text ?? ""));
    if (row.line >= 0) appendLine(element, row.line);
    element.id = `${this.element.id}-${at}`;
    element.setAttribute("role", "option");
    element.dataset.at = at;
    for (const key of ["ref", "step", "number"]) {
      if (row[key]) element.dataset[key] = row[key];
    }
    for (const remark of data.remarksOn.get(row.ref) ?? []) {
      element.classList.add(remark.kind === "note" ? "noted" : "faulty");
      element.title += `${remark.text}\n`;
    }
    this.mark(element, at);
    this.made.set(at, element);
    return element;
  }

  makeChunk(number) {
    const chunk = this.chunks[number];
    if (chunk.firstChild) return;
    const end = Math.min((number + 1) * rowsInChunk, this.rows.length);
    for (let at = number * rowsInChunk; at < end; ++at) chunk.append(this.makeRow(at));
    chunk.style.height = "";
  }

  chunkAt(height) {
    return Math.max(0, countWhile(this.chunks.length, at => this.chunks[at].offsetTop <= height) - 1);
  }

  makeRowsInSight() {
    const { scrollTop, clientHeight } = this.element;
    if (!this.rows.length || !clientHeight) return;
    const last = this.chunkAt(scrollTop + 2 * clientHeight);
    for (let at = this.chunkAt(scrollTop - clientHeight); at <= last; ++at) this.makeChunk(at);
  }

  elementOf(at) {
    this.makeChunk(Math.floor(at / rowsInChunk));
    return this.made.get(at);
  }

  isInSight(at) {
    const top = this.elementOf(at).offsetTop - this.element.scrollTop;
    return top >= 0 && top + this.elementOf(at).offsetHeight <= this.element.clientHeight;
  }

  // Puts a row so far down the pane.
  scrollTo(at, share) {
    const row = this.elementOf(at);
    this.element.scrollTop = row.offsetTop - share * Math.max(0, this.element.clientHeight - row.offsetHeight);
    this.makeRowsInSight();
  }

  reveal(at) {
    if (!this.isInSight(at)) this.scrollTo(at, 1 / 3);
    this.setCursor(at);
  }

  setCursor(at) {
    this.made.get(this.cursor)?.classList.remove("cursor");
    this.cursor = at;
    this.elementOf(at).classList.add("cursor");
    this.element.setAttribute("aria-activedescendant", this.elementOf(at).id);
  }

  bringCursorIntoSight() {
    if (!this.rows.length) return;
    const { scrollTop } = this.element;
    let at = this.cursor;
    if (!this.isInSight(at)) {
      at = this.chunkAt(scrollTop) * rowsInChunk;
      while (at + 1 < this.rows.length && this.elementOf(at).offsetTop < scrollTop) ++at;
    }
    this.setCursor(at);
  }

  onKey(event) {
    if (!this.rows.length || event.ctrlKey || event.altKey || event.metaKey) return;
    const page = Math.max(1, Math.floor(this.element.clientHeight / rowHeight) - 1);
    const way = { ArrowUp: -1, ArrowDown: 1, PageUp: -page, PageDown: page, Home: -Infinity, End: Infinity }[event.key];
    if (way) {
      event.preventDefault();
      this.setCursor(Math.max(0, Math.min(this.cursor + way, this.rows.length - 1)));
      if (!this.isInSight(this.cursor)) this.scrollTo(this.cursor, way < 0 ? 0 : 1);
    } else if (event.key === "Enter" || event.key === " ") {
      event.preventDefault();
      follow(this.elementOf(this.cursor));
    }
  }
}
