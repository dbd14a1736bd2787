"use strict";
const grid = document.getElementById("grid");
const body = grid.tBodies[0];
const rows = [...body.rows];
const headers = [...grid.tHead.rows[0].cells];
const collator = new Intl.Collator(undefined, { numeric: true });

function sortKey(cell) {
  if ("number" in cell.dataset) return Number(cell.dataset.number);
  // Failures come first, since they are what one sorts a case for.
  const rank = { skipped: "y", passed: "z" };
  return rank[cell.title] || cell.title || cell.textContent;
}

function sortBy(header) {
  const direction = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  headers.forEach((other) => other.removeAttribute("aria-sort"));
  header.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
  const keyed = rows.map((row) => [sortKey(row.cells[header.cellIndex]), row]);
  keyed.sort(([a], [b]) => direction * (typeof a === "number" ? a - b : collator.compare(a, b)));
  body.replaceChildren();
  keyed.forEach(([, row]) => body.append(row));
}

const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const searchable = rows.map((row) => {
  const verdicts = new Set([...row.cells].map((cell) => cell.title));
  const tags = [...row.querySelectorAll(".tag")].map((tag) => tag.textContent);
  return fold([row.cells[0].textContent, ...tags, row.cells[2].textContent, ...verdicts].join(" "));
});

function filter(query) {
  const words = fold(query).split(/\s+/).filter(Boolean);
  rows.forEach((row, place) => {
    row.hidden = !words.every((word) => searchable[place].includes(word));
  });
  const shown = rows.filter((row) => !row.hidden).length;
  document.getElementById("shown").textContent = words.length ? `${shown} of ${rows.length}` : "";
}

// Tab visits every failure in a row; the up and down arrows go straight to the next student.
function moveVertically(event) {
  const step = { ArrowDown: "nextElementSibling", ArrowUp: "previousElementSibling" }[event.key];
  const cell = event.target.closest("th, td");
  if (!step || !cell) return;
  for (let row = cell.parentElement[step]; row; row = row[step]) {
    const link = !row.hidden && row.cells[cell.cellIndex].querySelector("a");
    if (link) {
      event.preventDefault();
      link.focus();
      return;
    }
  }
}

headers.forEach((header) => header.addEventListener("click", () => sortBy(header)));
body.addEventListener("keydown", moveVertically);
const search = document.getElementById("search");
search.addEventListener("input", () => filter(search.value));
// Going back to this page refills the search box.
addEventListener("pageshow", () => filter(search.value));
