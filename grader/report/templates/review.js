// This part moves between students, hides names, and handles the keys.
let shown = { id: "", files: "" }; // The student whose code is on the screen.
let wanted = ""; // The student who is being fetched.
let moving = Promise.resolve();
let message = "";
let areNamesHidden = stored((storage) => storage.getItem("hide names")) === "true";

const indexOf = (id) => state.students.findIndex((each) => each.id === id);
const student = () => state.students[indexOf(shown.id)];
const needsWork = (each) => each.isUnmarked || each.doubts.length > 0;
const nameOf = (each) => (areNamesHidden ? `Student ${indexOf(each.id) + 1}` : each.name);

function tell(text) {
  message = text;
  showStatus();
}

function showStatus() {
  const waiting = pending().length;
  const kept = trouble && waiting ? "\nYour latest changes are not saved yet. This browser keeps them, and saves them as soon as it can." : "";
  const reports = state?.reportError ? `Your marks are saved, but the reports are out of date: ${state.reportError}` : "";
  const text = trouble ? trouble + kept : message || reports;
  if (byId("alert").textContent !== text) Object.assign(byId("alert"), { textContent: text, hidden: !text });
  const saved = state?.areReportsCurrent ? "Saved" : "Saved; updating reports";
  byId("saved").textContent = waiting ? (trouble ? "Not saved" : "Saving…") : trouble ? "Disconnected" : saved;
}

function masked(text) {
  const words = areNamesHidden ? `${student().alias} ${student().name}`.match(/[\p{L}\p{N}]{2,}/gu) : null;
  return words ? text.replace(new RegExp(`(?<!\\p{Ll})(?:${words.join("|")})(?!\\p{Ll})`, "giu"), "•••") : text;
}

// Names turn up in file names, comments, strings and messages. The code itself is left as it is.
function maskNames() {
  byId("code").querySelectorAll(".line").forEach((line) => (line.quote = line.lastChild.textContent));
  for (const element of document.querySelectorAll("#results, #code :is(.file-name, .c, .s, .beside)")) {
    const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) texts.currentNode.data = masked(texts.currentNode.data);
  }
}

function showMarks() {
  const done = state.students.filter((each) => !needsWork(each)).length;
  const { score, doubts } = student();
  byId("find").textContent = nameOf(student());
  byId("total").textContent = score ? `Score ${score}` : "No score yet";
  byId("progress").textContent = state.cases.length ? `${done} of ${state.students.length} marked` : `Student ${indexOf(shown.id) + 1} of ${state.students.length}`;
  Object.assign(byId("bar"), { max: state.students.length, value: state.cases.length ? done : indexOf(shown.id) + 1 });
  byId("next-unmarked").hidden = !state.cases.length;
  byId("hide-names").setAttribute("aria-pressed", areNamesHidden);
  byId("doubts").hidden = !doubts.length;
  byId("doubts").firstChild.textContent = doubts.join(" ");
  showCases();
  showComments();
}

async function load(id) {
  const { files, code, results } = await ask(`student?${new URLSearchParams({ id })}`);
  const isSame = id === shown.id;
  if (shown.id) {
    document.activeElement?.blur();
    closeEditor();
  }
  const line = isSame && cursor?.id;
  shown = { id, files };
  byId("code").innerHTML = code;
  byId("results").innerHTML = results;
  if (areNamesHidden) maskNames();
  moveCursorTo((line && byId(line)) || byId("code").querySelector(".line"), "");
  if (!isSame) {
    [byId("code"), byId("side"), document.documentElement].forEach((pane) => (pane.scrollTop = 0));
    caseCards().forEach((card) => complain(card, ""));
    activeCase = 0;
    undoable.length = 0;
    message = "";
  }
  history.replaceState(null, "", `#${indexOf(id) + 1}`);
  byId("code").focus({ preventScroll: true });
  showMarks();
}

// Keys wait for this, so that a quick marker's next key reaches the next student.
function goTo(id) {
  wanted = id;
  moving = moving.then(() => load(id)).catch((error) => tell(error.message));
  moving.then(() => (wanted === id && (wanted = ""), sync()));
}

async function onState(news) {
  const isRegraded = state && `${state.grading}` !== `${news.grading}`;
  state = news;
  if (!student()) {
    const first = state.students[Number(location.hash.slice(1)) - 1] ?? state.students.find(needsWork) ?? state.students[0];
    shown = { id: "", files: "" };
    editor = null;
    await load(first.id);
    isSyncDue = true;
  } else if (isRegraded) {
    await load(shown.id);
    tell("The class has been graded again. You now see the new results.");
  } else showMarks();
}

function step(by) {
  const size = state.students.length;
  goTo(state.students[(indexOf(wanted || shown.id) + by + size) % size].id);
}

async function nextUnmarked() {
  if (!state.cases.length) return step(1);
  await sync();
  const at = indexOf(shown.id);
  const next = [...state.students.slice(at + 1), ...state.students.slice(0, at)].find(needsWork);
  if (next) goTo(next.id);
  else tell(needsWork(student()) ? "This is the last student to mark." : "Everyone is marked. Press Ctrl-C in the terminal to finish.");
}

function openPicker() {
  const [picker, box] = [byId("picker"), byId("picker").querySelector("input")];
  const choose = (id) => (picker.close(), goTo(id));
  const detailOf = (each) => (each.doubts.length ? "look again" : each.isUnmarked ? "unmarked" : each.score);
  let move;
  box.oninput = () => {
    const found = state.students.filter((each) => matchesAll(box.value, searchableWords(nameOf(each))));
    move = showChoices(picker.querySelector("ul"), found.map((each) => ({ label: nameOf(each), detail: detailOf(each), value: each.id })), choose, 0);
  };
  box.onkeydown = (event) => {
    const chosen = move({ ArrowDown: 1, ArrowUp: -1 }[event.key] ?? 0);
    if (["ArrowDown", "ArrowUp", "Enter"].includes(event.key)) event.preventDefault();
    if (event.key === "Enter" && chosen !== undefined) choose(chosen);
  };
  box.value = "";
  picker.showModal();
  box.oninput();
}

function toggleNames() {
  areNamesHidden = !areNamesHidden;
  stored((storage) => storage.setItem("hide names", areNamesHidden));
  goTo(shown.id);
}

function undo() {
  if (!undoable.length) return tell("There is nothing to undo for this student.");
  undoable.pop().forEach(send);
  showMarks();
}

const confirmMarks = () => student().doubts.length && state.cases.forEach((manual) => mark("Confirm", manual));
const KEYS = {
  j: () => moveCursor(1),
  k: () => moveCursor(-1),
  J: () => moveCursor(10),
  K: () => moveCursor(-10),
  c: () => commentOn(cursor),
  g: commentOnAll,
  f: () => mark("FullMarks", state.cases[activeCase]),
  u: () => mark("Unmark", state.cases[activeCase]),
  p: () => ["focus", "select"].forEach((method) => caseCards()[activeCase]?.querySelector(".score-box")[method]()),
  m: () => (activate(activeCase + 1), caseCards()[activeCase]?.scrollIntoView({ block: "nearest" })),
  r: () => (document.activeElement === byId("results") ? byId("code") : byId("results")).focus(),
  z: undo,
  y: confirmMarks,
  n: nextUnmarked,
  h: toggleNames,
  ArrowLeft: () => step(-1),
  ArrowRight: () => step(1),
  "/": openPicker,
  "?": () => byId("keys").showModal(),
};
for (let digit = 1; digit <= 9; digit++) KEYS[digit] = () => toggle(state.cases[activeCase], state.cases[activeCase]?.items[digit - 1]);

let handling = Promise.resolve();
addEventListener("keydown", (event) => {
  if (!shown.id || isTyping(event) || event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
  const arrow = event.target.closest("#results") ? "" : { ArrowDown: "j", ArrowUp: "k" }[event.key];
  const action = KEYS[arrow ? (event.shiftKey ? arrow.toUpperCase() : arrow) : event.key];
  if (!action) return;
  event.preventDefault();
  // If an earlier key has opened a box meanwhile, this one was meant as text.
  const act = () => document.activeElement.matches("textarea, input:not([type=checkbox])") || action();
  handling = handling.then(() => moving).then(act).catch((error) => tell(error.message));
});

// The address names the student, so a link to a line or a case must not change it.
document.querySelector("main").addEventListener("click", (event) => {
  const target = byId(event.target.closest("a")?.hash.slice(1));
  if (!target) return;
  event.preventDefault();
  target.classList.remove("repeat");
  if (target.matches(".line")) moveCursorTo(target, "center");
  else target.scrollIntoView({ block: "nearest" });
});
const BUTTONS = { previous: "ArrowLeft", next: "ArrowRight", find: "/", "next-unmarked": "n", "hide-names": "h", "show-keys": "?", confirm: "y" };
Object.entries(BUTTONS).forEach(([id, key]) => (byId(id).onclick = () => shown.id && KEYS[key]()));
byId("add-comment").onclick = () => shown.id && openEditor({ comment: { text: "" }, line: "" });
addEventListener("focus", sync);
setInterval(sync, 2000);
sync();
