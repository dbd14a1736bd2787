// This part has the line cursor, and shows and edits comments.
const MOST_SUGGESTIONS = 6;
const copyOf = (id) => byId(id).content.firstElementChild.cloneNode(true);
let cursor = null;
let editor = null;

function moveCursorTo(line, block = "nearest") {
  cursor?.classList.remove("current");
  cursor = line ?? null;
  cursor?.classList.add("current");
  if (cursor && block) {
    cursor.closest("details").open = true;
    cursor.scrollIntoView({ block });
  }
}

function moveCursor(steps) {
  const lines = [...byId("code").querySelectorAll("details[open] .line")];
  moveCursorTo(lines[Math.max(0, Math.min(lines.length - 1, lines.indexOf(cursor) + steps))]);
}

function place(element, lineId) {
  let last = lineId && byId(lineId);
  if (!last) return byId("general").append(element);
  while (last.nextElementSibling?.matches(".beside")) last = last.nextElementSibling;
  last.after(element);
}

// Returns the student's comments, with the edits that the server has not yet confirmed.
function currentComments() {
  let comments = state.commentsOf === shown.id ? state.comments : [];
  for (const [, edit] of pending()) {
    if (edit.type !== "WriteComment" || edit.student !== shown.id) continue;
    comments = comments.filter(({ id }) => id !== edit.id && id !== edit.replaces);
    if (edit.comment.text.trim()) comments.push(edit);
  }
  return comments;
}

function showComments() {
  document.querySelectorAll(".own").forEach((element) => element.remove());
  for (const entry of currentComments()) {
    if (editor?.ids.includes(entry.id)) continue;
    const element = copyOf("comment");
    const { text, file, line } = entry.comment;
    element.querySelector(".text").textContent = file && !entry.line ? `${masked(file)}, line ${line} (it has changed since): ${text}` : text;
    element.querySelector(".text").onclick = () => openEditor(entry);
    element.querySelector(".remove").onclick = () => {
      undoable.push([{ ...entry, type: "WriteComment", student: shown.id, replaces: "" }]);
      send({ type: "WriteComment", student: shown.id, id: entry.id, comment: { text: "" } });
      showComments();
    };
    place(element, entry.line);
  }
}

function commentOn(line) {
  if (!line) return;
  const comment = { text: "", file: line.parentElement.dataset.file, line: Number(line.firstChild.textContent), quote: line.quote ?? line.lastChild.textContent };
  moveCursorTo(line);
  openEditor(currentComments().findLast((entry) => entry.line === line.id) ?? { comment, line: line.id });
}

function commentOnAll() {
  openEditor(currentComments().findLast((entry) => !entry.comment.file) ?? { comment: { text: "" }, line: "" });
}

function closeEditor() {
  if (!editor) return;
  const { element } = editor;
  editor = null;
  element.remove();
  showComments();
}

// Shows a list to choose from, and returns a function that moves the choice and returns it.
function showChoices(list, choices, choose, selected = -1) {
  const options = choices.map(({ label, detail, value }) => {
    const option = document.createElement("li");
    option.setAttribute("role", "option");
    option.append(...[label, detail].map((textContent) => Object.assign(document.createElement("span"), { textContent })));
    option.onmousedown = (event) => event.preventDefault();
    option.onclick = () => choose(value);
    return option;
  });
  list.replaceChildren(...options);
  const lowest = Math.min(selected, 0);
  const move = (steps) => {
    selected = Math.max(lowest, Math.min(options.length - 1, selected + steps));
    options.forEach((option, index) => option.setAttribute("aria-selected", index === selected));
    options[selected]?.scrollIntoView({ block: "nearest" });
    return choices[selected]?.value;
  };
  move(0);
  return move;
}

function openEditor({ id: replaces = "", comment, line }) {
  closeEditor();
  const [element, id, student] = [copyOf("editor"), crypto.randomUUID(), shown.id];
  const box = element.querySelector("textarea");
  const earlier = state.earlierComments;
  let move;
  const wayBack = [{ type: "WriteComment", student, id: replaces || id, replaces: id, line, comment }];
  const save = () => {
    if (!undoable.includes(wayBack)) undoable.push(wayBack);
    const text = box.value.toWellFormed?.() ?? box.value;
    send({ type: "WriteComment", student, id, replaces, line, comment: { ...comment, text } });
  };
  const finish = (text) => {
    if (text !== undefined) {
      box.value = text;
      save();
    }
    closeEditor();
    byId("code").focus({ preventScroll: true });
  };
  const suggest = () => {
    const fitting = earlier.filter(([text]) => text !== box.value && matchesAll(box.value, wordsOf(text)));
    const choices = fitting.slice(0, MOST_SUGGESTIONS).map(([text, uses]) => ({ label: text, detail: `${uses}×`, value: text }));
    move = showChoices(element.querySelector("ul"), choices, finish);
  };
  box.value = comment.text;
  box.oninput = () => (save(), suggest());
  box.onkeydown = (event) => {
    if (event.isComposing) return;
    const isAtEnd = box.selectionStart === box.value.length;
    if (event.key === "ArrowDown" && isAtEnd) move(1);
    else if (event.key === "ArrowUp" && move(0) !== undefined) move(-1);
    else if (event.key === "Enter" && !event.shiftKey) finish(move(0));
    else if (event.key === "Escape") finish();
    else return;
    event.preventDefault();
  };
  editor = { element, ids: [id, replaces] };
  showComments();
  place(element, line);
  suggest();
  box.focus();
  element.scrollIntoView({ block: "nearest" });
}

byId("code").addEventListener("click", ({ target }) => {
  const line = target.closest(".line");
  if (line && target.matches(".n")) commentOn(line);
  else if (line) moveCursorTo(line, "");
});
