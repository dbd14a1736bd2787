// This part shows the manual cases with their rubrics, and turns the marker's input into edits.
let activeCase = 0;
let drawnCases = "";

const numberIn = (text) => (/\d/.test(text) ? Number(text.trim().replace(",", ".").replace("−", "-")) : NaN);
const signed = (points) => (points > 0 ? `+${points}` : `${points}`);
const caseCards = () => [...byId("cases").children];

function mark(type, manual, more) {
  if (!manual) return;
  const target = { student: shown.id, case: manual.name, files: shown.files };
  const given = student().marks.find((each) => each.case === manual.name);
  const ticks = [...tickedItems(manual)].map((item) => ({ ...target, type: "Tick", item, on: true }));
  const start = { ...target, type: given && !given.isTyped && !given.items.length && !ticks.length ? "FullMarks" : "Unmark" };
  if (type !== "Confirm") undoable.push([start, ...ticks, ...(given?.isTyped ? [{ ...target, type: "SetPoints", points: given.score }] : [])]);
  send({ type, ...target, ...more });
  showCases();
}

// Returns the ticked items, with the edits that the server has not yet confirmed.
function tickedItems(manual) {
  const ticked = new Set(student().marks.find((given) => given.case === manual.name)?.items);
  for (const [, edit] of pending()) {
    if (edit.student !== shown.id || edit.case !== manual.name) continue;
    if (edit.type === "Tick") ticked[edit.on ? "add" : "delete"](edit.item);
    if (edit.type === "Unmark" || edit.type === "FullMarks") ticked.clear();
  }
  return ticked;
}

function toggle(manual, item) {
  if (item) mark("Tick", manual, { item: item.text, on: !tickedItems(manual).has(item.text) });
}

function complain(card, text) {
  Object.assign(card.querySelector(".problem"), { textContent: text, hidden: !text });
}

// A number is saved when its box is left, so that half of a mistyped number never counts.
function saveOnChange(card, box, lowest, highest, save) {
  box.oninput = () => (box.isEdited = true);
  box.onchange = () => {
    if (!box.isEdited) return;
    const points = numberIn(box.value);
    const isValid = points >= lowest && points <= highest;
    complain(card, isValid || !box.value.trim() ? "" : `“${box.value}” was not saved. Type a number from ${lowest} to ${highest}.`);
    box.isEdited = !isValid && document.activeElement === box && Boolean(box.value.trim());
    if (isValid) save(points);
    else showCases();
  };
  box.onblur = () => (box.onchange(), (box.isEdited = false), showCases());
  box.onkeydown = ({ key }) => {
    if (key === "Escape") box.isEdited = false;
    if (key === "Enter") box.onchange();
    if (["Enter", "Escape"].includes(key) && !box.isEdited) byId("code").focus({ preventScroll: true });
  };
}

function drawItem(card, manual, item, index) {
  const row = copyOf("item");
  const setPoints = (points) => {
    const edit = { type: "SetItem", case: manual.name, item: item.text };
    const before = state.cases.find(({ name }) => name === manual.name).items[index].points;
    undoable.push([{ ...edit, points: before }]);
    send({ ...edit, points });
    tell(before * points < 0 ? `“${item.text}” now ${points > 0 ? "adds" : "takes off"} points for everyone who has it. To undo that, press z.` : "");
  };
  row.querySelector("kbd").textContent = index < 9 ? index + 1 : "";
  row.querySelector(".text").textContent = item.text;
  row.querySelector("[type=checkbox]").onclick = () => toggle(manual, item);
  row.querySelector(".remove").onclick = () => setPoints(null);
  row.querySelector(".value").ariaLabel = `Points for ${item.text}`;
  saveOnChange(card, row.querySelector(".value"), -manual.maximum, manual.maximum, setPoints);
  return row;
}

function drawCase(manual, index) {
  const card = copyOf("case");
  const [box, form] = [card.querySelector(".score-box"), card.querySelector("form")];
  card.querySelector(".name").textContent = manual.name;
  card.querySelector(".maximum").textContent = `of ${manual.maximum}`;
  card.querySelector(".items").append(...manual.items.map((item, at) => drawItem(card, manual, item, at)));
  card.querySelector(".full").onclick = () => mark("FullMarks", manual);
  card.querySelector(".unmark").onclick = () => mark("Unmark", manual);
  card.addEventListener("focusin", () => activate(index));
  box.ariaLabel = `Points for ${manual.name}`;
  saveOnChange(card, box, 0, manual.maximum, (points) => mark("SetPoints", manual, { points }));
  form.onsubmit = (event) => {
    event.preventDefault();
    const points = numberIn(form.points.value);
    if (!(Math.abs(points) <= manual.maximum)) return complain(card, `An item can be worth -${manual.maximum} to ${manual.maximum} points.`);
    send({ type: "SetItem", case: manual.name, item: form.text.value, points });
    form.reset();
    byId("code").focus({ preventScroll: true });
  };
  return card;
}

function activate(index) {
  activeCase = index % (state.cases.length || 1);
  caseCards().forEach((card, at) => card.classList.toggle("active", at === activeCase));
}

function fill(box, value) {
  if (box.isEdited || box.value === `${value}`) return;
  box.value = value;
  if (document.activeElement === box) box.select(); // The next digit must replace it.
}

// The cards are drawn again only when a rubric gains or loses an item, so that typing is not disturbed.
function showCases() {
  const shape = JSON.stringify(state.cases.map(({ name, maximum, items }) => [name, maximum, items.map(({ text }) => text)]));
  if (shape !== drawnCases) {
    drawnCases = shape;
    byId("cases").replaceChildren(...state.cases.map(drawCase));
  }
  const isWaiting = pending().some(([, edit]) => ["SetPoints", "SetItem"].includes(edit.type));
  caseCards().forEach((card, index) => {
    const manual = state.cases[index];
    const ticked = tickedItems(manual);
    const given = student().marks.find((each) => each.case === manual.name);
    const box = card.querySelector(".score-box");
    if (!isWaiting || box.student !== shown.id) fill(box, given?.score ?? "");
    box.student = shown.id;
    card.querySelector(".start").textContent = manual.items.length ? `The items count from ${manual.start}.` : "";
    card.querySelectorAll(".items li").forEach((row, at) => {
      const { text, points, uses, inSuite } = manual.items[at];
      row.querySelector("[type=checkbox]").checked = ticked.has(text);
      row.querySelector(".uses").textContent = uses ? `${uses} student${uses === 1 ? "" : "s"}` : "";
      row.querySelector(".remove").hidden = uses > 0 || inSuite !== null;
      if (!isWaiting) fill(row.querySelector(".value"), signed(points));
    });
  });
  activate(activeCase);
}
