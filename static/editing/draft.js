// Unsaved text goes to the browser's storage on each keystroke, and to the server after a pause.

import { byId, debounced, element } from "../common/dom.js";
import { post } from "../common/http.js";
import { replaceAll, replaceConfig } from "./edits.js";
import { refresh } from "./live.js";
import { follow } from "./mirror.js";
import { state, urlOf } from "./state.js";
import { DraftStorage } from "./storage.js";
import { report } from "./trouble.js";

const source = byId("source");
const config = byId("config");
const storage = new DraftStorage(state.storageKey);
// The draft's key is new for each page load, so that no two pages, not even a duplicated tab, write to one draft.
const key = crypto.getRandomValues(new Uint32Array(3)).join("-");

let base = state.saved.base_version;
let typedAt = 0;
// Other pages' drafts that this page continues. They are deleted once this page's draft is stored.
const continued = [];
let atRisk = false;
// Drafts whose text the page has replaced, which Ctrl+Z can bring back.
const replaced = [];
// A page that continues another's draft deletes it, and announces that here in case the other is still open.
const dropped = new BroadcastChannel(state.storageKey);
let requests = Promise.resolve();

export const current = () => ({
  key,
  source: source.value,
  config: config.value,
  base_version: base,
  typed_at: typedAt,
});
const sameText = (a, b) => a.source === b.source && a.config === b.config;
export const isUnsaved = () => !sameText(current(), state.saved);

/** Run requests about the text one after another, so that an old draft never lands after a save. */
export function inTurn(request) {
  requests = requests.then(request, request);
  return requests;
}

function showStatus(text) {
  byId("draft-status").textContent = text;
}

function changed() {
  typedAt = Math.max(Date.now(), typedAt + 1);
  const unsaved = isUnsaved();
  byId("main").classList.toggle("unsaved", unsaved);
  atRisk = unsaved && !storage.keep(current());
  if (!unsaved) {
    storage.forgetOwn();
    storage.release(current());
  }
  showStatus(unsaved ? "Keeping draft…" : "");
  sendSoon();
}

async function send() {
  const draft = current();
  const unsaved = !sameText(draft, state.saved);
  const reply = await (unsaved ? post(urlOf("draft/"), draft) : drop(draft));
  report("draft", reply.ok ? null : reply);
  if (draft.typed_at !== typedAt) return;
  if (reply.ok) {
    atRisk = false;
    storage.release(draft);
    for (const older of continued.splice(0)) await drop(older);
  } else if (![413, 422].includes(reply.status)) {
    sendLater();
  }
  if (unsaved) showStatus(reply.ok ? "Draft kept" : atRisk ? "Draft not kept" : "Draft kept in this browser");
}

const sendSoon = debounced(600, () => inTurn(send));
const sendLater = debounced(5000, sendSoon);

async function drop(draft) {
  storage.release(draft);
  const reply = await post(urlOf("draft/discard/"), { key: draft.key, typed_at: draft.typed_at });
  dropped.postMessage(draft.key);
  return reply;
}

/** Carry on from a version that has just been saved, here or by someone else. */
export function rebase(saved) {
  state.saved = saved;
  base = saved.base_version;
  changed();
}

export function setText(draft) {
  replaced.push(current());
  // Make this one undo step: in the text if that changes, else in the config.
  if (draft.source === source.value) replaceConfig(draft.config);
  if (draft.config !== config.value) config.value = draft.config;
  if (draft.source !== source.value) replaceAll(draft.source);
  base = draft.base_version;
  changed();
}

/** After Ctrl+Z, restore the rest of the draft too: its config and the version that it started from. */
function followUndo(event) {
  const isBack = (draft) => (event.target === config ? sameText(draft, current()) : draft.source === source.value);
  const undone = event.inputType === "historyUndo" && replaced.findLast(isBack);
  if (!undone) return;
  if (event.target === source) config.value = undone.config;
  base = undone.base_version;
}

function offer(draft) {
  const when = new Date(draft.typed_at).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const notice = element("p", { className: "notice warning bar" });
  const button = (label, action) => {
    const onclick = () => {
      notice.remove();
      action();
    };
    return element("button", { type: "button", className: "small", onclick }, label);
  };
  notice.append(
    element("span", { className: "grow" }, `You have other unsaved text for this, from ${when}.`),
    button("Switch to it", () => switchTo(draft)),
    button("Delete it", () => inTurn(() => drop(draft))),
  );
  byId("other-drafts").append(notice);
}

/** Keep the unsaved text as a draft of its own, before other text takes its place. */
export function setAside() {
  if (!isUnsaved()) return;
  const aside = { ...current(), key: `${key}-${typedAt}` };
  storage.keep(aside);
  inTurn(() => post(urlOf("draft/"), aside));
  offer(aside);
}

function switchTo(draft) {
  setAside();
  continued.push(draft);
  setText(draft);
}

/** Open on this tab's own text, else on the newest from anywhere, and offer whatever else there is. */
export function restore() {
  const newestFirst = [...storage.unsent, ...state.drafts].sort((a, b) => b.typed_at - a.typed_at);
  const drafts = newestFirst.filter((draft, index) => newestFirst.findIndex(({ key }) => key === draft.key) === index);
  const typedEarly = source.value !== source.defaultValue;
  const own = storage.own;
  const opened = typedEarly ? state.drafts[0] : (own ?? drafts[0]);
  if (own && !drafts.some((draft) => draft.key === own.key)) drafts.push(own);
  for (const draft of drafts) {
    const superseded =
      opened && (sameText(draft, opened) || (draft.key === opened.key && draft.typed_at <= opened.typed_at));
    if (superseded || sameText(draft, state.saved)) continued.push(draft);
    else offer(draft);
  }
  if (opened && !sameText(opened, state.saved)) base = opened.base_version;
  if (opened && !typedEarly) {
    source.value = opened.source;
    config.value = opened.config;
  }
  if (source.value !== source.defaultValue) {
    follow();
    refresh();
  }
  if (opened || typedEarly) changed();

  dropped.addEventListener("message", ({ data }) => data === key && isUnsaved() && changed());
  for (const box of [source, config]) {
    box.addEventListener("input", followUndo);
    box.addEventListener("input", changed);
  }
  addEventListener("beforeunload", (event) => atRisk && event.preventDefault());
}
