// Unsaved work goes to the browser's storage on each keystroke, and to the server after a pause.

import { byId, debounced, element } from "../common/dom.js";
import { post } from "../common/http.js";
import { replaceAll } from "./edits.js";
import { refresh } from "./live.js";
import { follow } from "./mirror.js";
import { state, urlOf } from "./state.js";
import { DraftStorage } from "./storage.js";
import { report } from "./trouble.js";
import { undoable } from "./undo.js";
import { onSettingsChange, sameWork, setSettings, work } from "./work.js";

const source = byId("source");
const storage = new DraftStorage(state.storageKey);
// The draft's key is new for each page load, so that no two pages, not even a duplicated tab, write to one draft.
const key = crypto.getRandomValues(new Uint32Array(3)).join("-");

let base = state.saved.base_version;
let typedAt = 0;
// Other pages' drafts that this page continues. They are deleted once this page's draft is stored.
const continued = [];
let atRisk = false;
// A page that continues another's draft deletes it, and announces that here in case the other is still open.
const dropped = new BroadcastChannel(state.storageKey);
let requests = Promise.resolve();

export const current = () => ({ key, ...work(), base_version: base, typed_at: typedAt });
export const isUnsaved = () => !sameWork(current(), state.saved);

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
  const unsaved = !sameWork(draft, state.saved);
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

/** Change some parts of the work, or the version that it starts from, as one step that Ctrl+Z undoes. */
export function change(parts) {
  const before = current();
  if ("source" in parts && parts.source !== source.value) replaceAll(parts.source);
  setRest(parts);
  undoable(before, current(), setRest);
}

function setRest(parts) {
  setSettings(parts);
  base = parts.base_version ?? base;
  changed();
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
  change(draft);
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
      opened && (sameWork(draft, opened) || (draft.key === opened.key && draft.typed_at <= opened.typed_at));
    if (superseded || sameWork(draft, state.saved)) continued.push(draft);
    else offer(draft);
  }
  if (opened && !sameWork(opened, state.saved)) base = opened.base_version;
  if (opened && !typedEarly) {
    source.value = opened.source;
    setSettings(opened);
  }
  if (source.value !== source.defaultValue) {
    follow();
    refresh();
  }
  if (opened || typedEarly) changed();

  dropped.addEventListener("message", ({ data }) => data === key && isUnsaved() && changed());
  source.addEventListener("input", changed);
  onSettingsChange(changed);
  addEventListener("beforeunload", (event) => atRisk && event.preventDefault());
}
