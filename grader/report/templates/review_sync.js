// This part talks to the server. An edit is stored in the browser until the server has saved it.
const byId = (id) => document.getElementById(id);
const classKey = byId("top").dataset.key;
const PREFIX = `edit ${classKey} `;
const STOPPED = "The server cannot be reached. Run grader review again, and open the address that it prints in this browser.";
const unsent = new Map(); // This tab's own edits, in case the browser refuses to store them.
const undoable = []; // For each change to the student on the screen, the edits that take it back.
let state = null; // What the server last said about the class.
let trouble = "";
let lastTime = 0;
let syncing = null;
let isSyncDue = false;

function stored(action) {
  try {
    return action(localStorage);
  } catch {
    return null;
  }
}

// Returns the edits of every tab, oldest first. The server ignores any that it has had.
function pending() {
  const kept = (stored(Object.entries) ?? []).filter(([key]) => key.startsWith(PREFIX));
  const edits = new Map([...kept.map(([key, text]) => [key, JSON.parse(text)]), ...unsent]);
  return [...edits].sort(([a], [b]) => (a < b ? -1 : 1));
}

function send(edit) {
  lastTime = Math.max(Date.now(), lastTime + 1);
  const key = `${PREFIX}${lastTime} ${crypto.randomUUID()}`;
  unsent.set(key, edit);
  stored((storage) => storage.setItem(key, JSON.stringify(edit)));
  showStatus();
  return sync();
}

async function ask(path, options) {
  const response = await fetch(path, options).catch(() => null);
  if (!response || response.status === 403) throw new Error(STOPPED);
  if (!response.ok) throw new Error(await response.text());
  return response.status === 204 ? null : response.json();
}

function post(edits) {
  const body = JSON.stringify({ key: classKey, edits });
  return ask("edits", { method: "POST", body, keepalive: body.length < 10000 });
}

async function exchange() {
  const edits = pending();
  const { refusals } = edits.length ? await post(edits) : { refusals: [] };
  if (refusals.length) tell(refusals.join("\n"));
  const isCurrent = !edits.length && state?.commentsOf === shown.id;
  const query = new URLSearchParams({ student: shown.id, version: isCurrent ? state.version : "" });
  const news = await ask(`state?${query}`);
  for (const [key] of edits) {
    unsent.delete(key);
    stored((storage) => storage.removeItem(key));
  }
  if (news && news.key !== classKey) throw new Error("The folder now holds another assignment. Reload this page.");
  if (news) await onState(news);
}

// Only one exchange runs at a time, so that edits arrive in order.
function sync() {
  isSyncDue = true;
  syncing ??= (async () => {
    while (isSyncDue) {
      isSyncDue = false;
      trouble = await exchange().then(() => "", (error) => error.message);
      showStatus();
    }
    syncing = null;
  })();
  return syncing;
}

addEventListener("pagehide", () => {
  document.activeElement?.dispatchEvent(new Event("change"));
  if (unsent.size) post(pending()).catch(() => {});
});
addEventListener("beforeunload", (event) => trouble && unsent.size && event.preventDefault());
