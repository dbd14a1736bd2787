const grid = document.getElementById("grid");
const body = grid.tBodies[0];
const headers = [...grid.tHead.rows[0].cells];
const search = document.getElementById("search");
const [previous, next, range] = ["previous", "next", "range"].map((id) => document.getElementById(id));
const collator = new Intl.Collator(undefined, { numeric: true });
const clear = document.getElementById("clear");
const filterButtons = document.querySelectorAll("[data-filter]");

// The rows of a large class arrive as HTML text, and only the visible ones become elements.
const { pageSize, rows, passing, cases, causes } = JSON.parse(document.getElementById("index").textContent);
const rowSources = document.getElementById("all")?.textContent.split("</tr>").slice(1);
[...body.rows].forEach((element, index) => (rows[index].element = element));
rows.forEach((row, index) => Object.assign(row, { index, names: searchableWords(row.keys[0]), words: wordsOf(row.words) }));

// The view is kept in the address, for Back and Reload, and in the tab, for the links to this page.
const DEFAULT_VIEW = { sort: 0, direction: 1, filter: "", search: "", first: 0 };
const viewKey = `view ${location.pathname}`;
let view = DEFAULT_VIEW;

function remember() {
  const changed = Object.entries(view).filter(([key, value]) => value !== DEFAULT_VIEW[key]);
  const text = new URLSearchParams(changed).toString();
  try {
    sessionStorage.setItem(viewKey, text);
  } catch {} // A browser may forbid storage to local files.
  history.replaceState(null, "", text ? `#${text}` : location.pathname);
}

function recall() {
  let text = location.hash.slice(1);
  try {
    text ||= sessionStorage.getItem(viewKey) ?? "";
  } catch {}
  const stored = new URLSearchParams(text);
  const number = (key) => Number.parseInt(stored.get(key)) || DEFAULT_VIEW[key];
  const filter = [...filterButtons].find((button) => button.dataset.filter === stored.get("filter"));
  return {
    sort: headers[number("sort")] ? number("sort") : 0,
    direction: Math.sign(number("direction")),
    filter: filter?.dataset.filter ?? "",
    search: stored.get("search") ?? "",
    first: Math.max(0, number("first")),
  };
}

function elementOf(row) {
  if (row.element) return row.element;
  const holder = document.createElement("template");
  holder.innerHTML = rowSources[row.index].slice(rowSources[row.index].indexOf("<tr>"));
  return holder.content.firstElementChild;
}

function sortKey(row) {
  if (view.sort < 3) return row.keys[view.sort];
  return row.marks[view.sort - 3] ?? row.cases[view.sort - 3] ?? row.keys[3];
}

function sorted(found) {
  const keyed = found.map((row) => [sortKey(row), row]);
  keyed.sort(([a], [b]) => view.direction * (typeof a === "number" ? a - b : collator.compare(a, b)));
  return keyed.map(([, row]) => row);
}

// Returns the words that describe the filter, and the test that a row must pass.
function currentFilter() {
  const [kind, number] = view.filter.split("-");
  if (kind === "case") return [`Not passing “${cases[number]}”`, (row) => row.cases[number] !== passing];
  if (kind === "cause") return [causes[number].summary, (row) => causes[number].members.includes(row.index)];
  return ["", () => true];
}

// Languages, verdicts and tags are searched only if no name fits, so "Cra" finds Craig alone.
function searched(candidates) {
  const isName = rows.some((row) => matchesAll(view.search, row.names));
  return candidates.filter((row) => matchesAll(view.search, isName ? row.names : [...row.names, ...row.words]));
}

function show(changes) {
  view = { ...view, first: 0, ...changes };
  const [description, passes] = currentFilter();
  const found = sorted(searched(rows.filter(passes)));
  if (view.first >= found.length) view.first = 0;
  const page = found.slice(view.first, view.first + pageSize);
  body.replaceChildren(...page.map(elementOf));
  headers.forEach((header) => header.removeAttribute("aria-sort"));
  headers[view.sort].setAttribute("aria-sort", view.direction > 0 ? "ascending" : "descending");
  filterButtons.forEach((button) => button.setAttribute("aria-pressed", button.dataset.filter === view.filter));
  Object.assign(clear, { textContent: description, hidden: !description, title: "Show everyone again (Esc)" });
  document.getElementById("shown").textContent = description || view.search.trim() ? `${found.length} of ${rows.length}` : "";
  remember();
  if (!range) return;
  range.textContent = page.length ? `${view.first + 1}–${view.first + page.length} of ${found.length}` : "";
  previous.disabled = !view.first;
  next.disabled = view.first + pageSize >= found.length;
  grid.parentElement.scrollTop = 0;
}

function sortBy({ cellIndex }) {
  show({ sort: cellIndex, direction: cellIndex === view.sort ? -view.direction : 1 });
}

function filterBy({ dataset }) {
  show({ filter: dataset.filter === view.filter ? "" : dataset.filter });
  if (!view.filter) return;
  clear.focus({ preventScroll: true });
  document.getElementById("students").scrollIntoView({ block: "nearest" });
}

function onKey(event) {
  if (event.key === "/" && !isTyping(event) && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    search.focus();
    search.select();
  } else if (event.key === "Escape" && !(isTyping(event) && search.value)) {
    show({ filter: "" });
  } else if (event.target === search && ["Enter", "ArrowDown"].includes(event.key)) {
    event.preventDefault();
    body.querySelector("a")?.focus();
  }
}

// Tab visits every failure in a row; the up and down arrows go straight to the next student.
function moveVertically(event) {
  const step = { ArrowDown: "nextElementSibling", ArrowUp: "previousElementSibling" }[event.key];
  const cell = event.target.closest("th, td");
  if (!step || !cell) return;
  for (let row = cell.parentElement[step]; row; row = row[step]) {
    const link = row.cells[cell.cellIndex].querySelector("a");
    if (link) {
      event.preventDefault();
      link.focus();
      return;
    }
  }
}

headers.forEach((header) => header.addEventListener("click", () => sortBy(header)));
filterButtons.forEach((button) => button.addEventListener("click", () => filterBy(button)));
clear.addEventListener("click", () => show({ filter: "" }));
body.addEventListener("keydown", moveVertically);
addEventListener("keydown", onKey);
search.addEventListener("input", () => show({ search: search.value }));
previous?.addEventListener("click", () => show({ first: view.first - pageSize }));
next?.addEventListener("click", () => show({ first: view.first + pageSize }));
// A large class is shown in pages, but printed whole.
addEventListener("beforeprint", () => body.replaceChildren(...sorted(searched(rows.filter(currentFilter()[1]))).map(elementOf)));
addEventListener("afterprint", () => show(view));
show(recall());
search.value = view.search;
