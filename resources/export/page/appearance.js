// The colours, the theme that the reader chose, and which pane a narrow screen shows.

const themeKey = "phiscope-theme";
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

// A browser may deny a page its storage. The choice then lasts until the page is closed.
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

function setTheme(name) {
  const { style } = document.documentElement;
  style.colorScheme = name;
  for (const [role, colour] of Object.entries(data.colours[name])) style.setProperty(`--${role}`, colour);
}

function restoreTheme() {
  const chosen = withStorage(storage => storage.getItem(themeKey));
  const ofSystem = systemIsDark.matches ? "dark" : "light";
  setTheme(chosen === "dark" || chosen === "light" ? chosen : ofSystem);
}

function switchTheme() {
  const name = document.documentElement.style.colorScheme === "dark" ? "light" : "dark";
  setTheme(name);
  withStorage(storage => storage.setItem(themeKey, name));
}

function showPane(name) {
  for (const element of document.querySelectorAll("[data-pane]")) element.classList.toggle("chosen", element.dataset.pane === name);
  for (const tab of byId("tabs").children) tab.setAttribute("aria-pressed", tab.value === name);
}

function setUpAppearance() {
  byId("inks").textContent = [
    ...data.colours.styles.map((ink, style) => `.style${style} { color: ${ink}; fill: ${ink}; }`),
    ...data.paints.map((paint, at) => `.paint${at} { ${paint} }`),
  ].join("\n");
  restoreTheme();
  systemIsDark.addEventListener("change", restoreTheme);
  byId("theme").onclick = switchTheme;
  showPane("graph");
  for (const tab of byId("tabs").children) {
    tab.onclick = () => {
      showPane(tab.value);
      show(lastFollowed);
    };
  }
}
