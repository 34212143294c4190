// The buttons, the timeline and the keys.

function goTo(index) {
  setStep(index);
  show("step");
}

// To the next decision. In the walk of the selected phi every step is one.
function stride(direction, visitsEvery) {
  const phi = phiBeingWalked();
  const staysInWalk = phi && currentStep().number !== (direction > 0 ? phi.walkLast : phi.walkFirst);
  let index = view.index + direction;
  if (!visitsEvery && !staysInWalk && !byId("every").checked) {
    while (data.steps[index] && !data.steps[index].isDecision) index += direction;
  }
  goTo(index);
}

function select(ref) {
  jump(() => setSelection(ref), "selection");
}

// Does what a name, a row or a note leads to.
function follow(element) {
  const { name, ref, step } = element.closest("[data-name], [data-ref], [data-step]")?.dataset ?? {};
  if (step) {
    jump(() => {
      if (ref) setSelection(ref);
      setStep(indexOfStep(Number(step)));
    }, "step");
  } else if (name ?? ref) {
    select(name ?? ref);
  }
}

function showControls() {
  const step = currentStep();
  const isAtEnd = { first: view.index === 0, last: view.index === data.steps.length - 1 };
  // A button that is disabled outright would drop the keyboard's focus.
  for (const id of ["first", "previous"]) byId(id).setAttribute("aria-disabled", isAtEnd.first);
  for (const id of ["last", "next"]) byId(id).setAttribute("aria-disabled", isAtEnd.last);
  Object.assign(byId("position"), { textContent: `Step ${step.number} of ${data.stepCount}`, href: addressOfView() });
  byId("slider").value = view.index;
  byId("slider").style.setProperty("--done", `${100 * view.index / Math.max(1, data.steps.length - 1)}%`);
  byId("slider").setAttribute("aria-valuetext", byId("position").textContent);
  byId("function").value = view.function;

  const elsewhere = data.functions.find(each => each.index === step.function && each.index !== view.function);
  const sentence = byId("sentence");
  if (sentence.dataset.says !== `${step.number} ${elsewhere?.index}`) {
    sentence.dataset.says = `${step.number} ${elsewhere?.index}`;
    sentence.replaceChildren(...elsewhere ? [make("em", "", `In ${elsewhere.name}: `)] : []);
    appendProse(sentence, step.sentence);
  }

  for (const button of byId("phases").children) {
    const { first, last } = data.phases[button.value];
    const isCurrent = first <= step.number && step.number <= last;
    button.setAttribute("aria-pressed", isCurrent);
    button.style.setProperty("--done", `${100 * Math.max(0, Math.min((step.number - first + 1) / (last - first + 1), 1))}%`);
    if (isCurrent) byId("phases").scrollLeft = button.offsetLeft - (byId("phases").clientWidth - button.offsetWidth) / 2;
  }
}

function setUpTimeline() {
  data.phases.forEach((phase, at) => {
    const steps = data.steps.filter(step => phase.first <= step.number && step.number <= phase.last).length;
    if (!steps) return;
    const button = Object.assign(make("button", "", phase.name), { value: at, title: phase.help });
    button.style.flexGrow = steps;
    button.onclick = () => jump(() => setStep(indexOfStep(phase.first)), "step");
    byId("phases").append(button);
  });
  byId("slider").max = data.steps.length - 1;
  byId("slider").oninput = event => goTo(Number(event.target.value));
  byId("first").onclick = () => goTo(0);
  byId("last").onclick = () => goTo(Infinity);
  byId("previous").onclick = event => stride(-1, event.shiftKey);
  byId("next").onclick = event => stride(1, event.shiftKey);
  byId("sent").onclick = () => jump(goToSendersPlace, "either");
  document.body.classList.toggle("still", data.steps.length === 1);
}

function actionOfKey({ key, shiftKey, target }) {
  const anywhere = {
    n: () => stride(1, shiftKey),
    p: () => stride(-1, shiftKey),
    "/": () => byId("search").select(),
    "?": () => byId("help").showModal(),
    "+": () => viewport.zoomBy(zoomFactor),
    "=": () => viewport.zoomBy(zoomFactor),
    "-": () => viewport.zoomBy(1 / zoomFactor),
    0: () => viewport.fit(),
    escape: () => select(""),
  };
  // In a pane and on the slider these keys do what they usually do.
  const outsidePanes = {
    arrowright: () => stride(1, shiftKey),
    arrowleft: () => stride(-1, shiftKey),
    home: () => goTo(0),
    end: () => goTo(Infinity),
  };
  const name = key.toLowerCase();
  if (target.closest("#search, select, dialog")) return undefined;
  if (name === "enter" && target.matches("[role=link]")) return () => follow(target);
  return anywhere[name] ?? (target.closest("section > div, #slider") ? undefined : outsidePanes[name]);
}

function setUpControls() {
  setUpTimeline();
  data.functions.forEach(each => byId("function").add(new Option(each.name, each.index)));
  byId("function").hidden = data.functions.length < 2;
  byId("function").onchange = event => jump(() => enterFunction(Number(event.target.value)), "nothing");
  byId("smaller").onclick = () => viewport.zoomBy(1 / zoomFactor);
  byId("larger").onclick = () => viewport.zoomBy(zoomFactor);
  byId("fit").onclick = () => viewport.fit();
  byId("showHelp").onclick = () => byId("help").showModal();
  addEventListener("click", event => {
    const marked = getSelection();
    const endsDrag = event.target.closest(".dragged") || (!marked.isCollapsed && marked.containsNode(event.target, true));
    if (!endsDrag) follow(event.target);
  });
  addEventListener("keydown", event => {
    const action = event.ctrlKey || event.altKey || event.metaKey ? undefined : actionOfKey(event);
    if (!action) return;
    event.preventDefault();
    action();
  });
}
