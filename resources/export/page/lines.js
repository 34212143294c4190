// Turns the numbers of lines into text. What a module's author wrote is only ever set as text, never as markup.

const byId = id => document.getElementById(id);

function make(tag, className = "", text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

function makeSvg(tag, attributes = {}) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

// Each is `[text, style]`, and for a name `[text, style, ref]`.
function spansOf(line) {
  const [pattern, ...names] = data.lines[line];
  let next = 0;
  return data.patterns[pattern].map(span => span || data.names[names[next++]]);
}

const plainTextOf = line => spansOf(line).map(([text]) => text).join("");
const namesAny = (line, refs) => data.lines[line].some((name, at) => at > 0 && refs.has(data.names[name][2]));

function appendLine(element, line) {
  for (const [text, style, ref] of spansOf(line)) {
    const span = element instanceof SVGElement ? makeSvg("tspan") : document.createElement("span");
    span.textContent = text;
    span.classList.add(`style${style}`);
    if (ref) span.dataset.name = ref;
    element.append(span);
  }
  return element;
}

// Lets the keyboard reach what a click follows.
function asLink(element) {
  element.tabIndex = 0;
  element.setAttribute("role", "link");
  return element;
}

function appendProse(element, line) {
  appendLine(element, line).querySelectorAll("[data-name]").forEach(asLink);
  return element;
}
