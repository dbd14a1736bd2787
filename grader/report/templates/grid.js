"use strict";
const grid = document.getElementById("grid");
const body = grid.tBodies[0];
const headers = [...grid.tHead.rows[0].cells];
const search = document.getElementById("search");
const [previous, next, range] = ["previous", "next", "range"].map((id) => document.getElementById(id));
const collator = new Intl.Collator(undefined, { numeric: true });
const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

// The rows of a large class arrive as HTML text, and only the visible ones become elements.
const { pageSize, rows } = JSON.parse(document.getElementById("index").textContent);
const rowSources = document.getElementById("all")?.textContent.split("</tr>").slice(1);
[...body.rows].forEach((element, index) => (rows[index].element = element));
rows.forEach((row, index) => Object.assign(row, { index, words: fold(row.words) }));
let order = rows;
let first = 0;

function elementOf(row) {
  if (row.element) return row.element;
  const holder = document.createElement("template");
  holder.innerHTML = rowSources[row.index].slice(rowSources[row.index].indexOf("<tr>"));
  return holder.content.firstElementChild;
}

function show(start) {
  const words = fold(search.value).split(/\s+/).filter(Boolean);
  const found = order.filter((row) => words.every((word) => row.words.includes(word)));
  first = start;
  const page = found.slice(start, start + pageSize);
  body.replaceChildren(...page.map(elementOf));
  document.getElementById("shown").textContent = words.length ? `${found.length} of ${rows.length}` : "";
  if (!range) return;
  range.textContent = page.length ? `${start + 1}–${start + page.length} of ${found.length}` : "";
  previous.disabled = !start;
  next.disabled = start + pageSize >= found.length;
  grid.parentElement.scrollTop = 0;
}

function sortKey(row, column) {
  if (column < 3) return row.keys[column];
  return row.cases[column - 3] ?? row.keys[3];
}

function sortBy(header) {
  const direction = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  headers.forEach((other) => other.removeAttribute("aria-sort"));
  header.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
  const keyed = rows.map((row) => [sortKey(row, header.cellIndex), row]);
  keyed.sort(([a], [b]) => direction * (typeof a === "number" ? a - b : collator.compare(a, b)));
  order = keyed.map(([, row]) => row);
  show(0);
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
body.addEventListener("keydown", moveVertically);
search.addEventListener("input", () => show(0));
previous?.addEventListener("click", () => show(first - pageSize));
next?.addEventListener("click", () => show(first + pageSize));
// Going back to this page refills the search box.
addEventListener("pageshow", (event) => !event.persisted && search.value && show(0));
if (rowSources) show(0);
