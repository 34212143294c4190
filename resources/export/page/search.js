// Finds a name or any other text in the SSA text and the listing, and selects each row that has it in turn.

// The rows that define a name come first, then those that start with it, then those that only hold it.
function rowsMatching(query) {
  const wanted = query.trim().toLowerCase();
  if (!wanted) return [];
  const bare = text => text.replace(/^(%|function )/, "");
  const ranks = [[], [], []];
  for (const row of [...ssaPane.rows, ...listingPane.rows]) {
    const text = plainTextOf(row.line).toLowerCase();
    if (!text.includes(wanted)) continue;
    const isAtStart = bare(text).startsWith(bare(wanted));
    const isWhole = isAtStart && !/\w/.test(bare(text).charAt(bare(wanted).length));
    ranks[2 - isAtStart - isWhole].push(row.ref);
  }
  return [...new Set(ranks.flat())];
}

function showSearchCount(matches, at) {
  let words = at < 0 ? `${matches.length} found` : `${at + 1} of ${matches.length}`;
  if (!matches.length) words = byId("search").value.trim() ? "not found" : "";
  byId("found").textContent = words;
}

function listenForSearch() {
  const field = byId("search");
  let at = -1;
  field.oninput = () => showSearchCount(rowsMatching(field.value), at = -1);
  field.onkeydown = event => {
    if (event.key === "Escape") field.blur();
    if (event.key !== "Enter") return;
    const matches = rowsMatching(field.value);
    if (matches.length) {
      at = (event.shiftKey ? Math.max(at, 0) - 1 + matches.length : at + 1) % matches.length;
      select(matches[at]);
    }
    showSearchCount(matches, at);
  };
}
