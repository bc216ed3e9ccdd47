// Unsaved work goes to the browser's storage on each keystroke, and to the server after a pause.
// A page writes only to drafts of its own. It may drop another page's, but the server keeps that text as an earlier
// draft, so "Draft kept" stays true in a page that never hears of it. A page that does hear puts its draft back.

import { byId, debounced } from "../common/dom.js";
import { post, postOnLeaving } from "../common/http.js";
import { replaceAll } from "./edits.js";
import { state, urlOf } from "./state.js";
import { DraftStorage } from "./storage.js";
import { report } from "./trouble.js";
import { undoable } from "./undo.js";
import { onSettingsChange, sameWork, setSettings, work } from "./work.js";

const source = byId("source");
export const storage = new DraftStorage(state.storageKey);
const newKey = () => crypto.getRandomValues(new Uint32Array(3)).join("-");
// The draft's key is new for each page load, so that no two pages, not even a duplicated tab, write to one draft.
const key = newKey();
// Drafts from all devices are put in order, so they are timed by the server's clock.
const clockOffset = state.now - Date.now();

let base = state.saved.base_version;
let typedAt = 0;
// The `typedAt` of the last draft that the server has confirmed.
let keptAt = null;
let atRisk = false;
// Other drafts that this page continues. They are dropped once this page's work is stored, or discarded.
const continued = [];
// What the server has yet to confirm, by key: drafts that were set aside, and drafts to drop.
const toKeep = new Map();
const toDrop = new Map();
// Tells this browser's other pages at once that a draft was dropped. Other devices find out when they next ask.
const dropped = new BroadcastChannel(state.storageKey);
let requests = Promise.resolve();

export const current = () => ({ key, ...work(), base_version: base, typed_at: typedAt });
export const isUnsaved = () => !sameWork(current(), state.saved);
export const continueFrom = (draft) => continued.push(draft);

/** Return a mark of the draft for which the page says "Draft kept", or null if it does not say so. */
export const keptMark = () => (keptAt === typedAt ? keptAt : null);

/** Run requests about the text one after another, so that an old draft never lands after a save. */
export function inTurn(request) {
  requests = requests.then(request, request);
  return requests;
}

function showStatus(text) {
  byId("draft-status").textContent = text;
}

function changed() {
  keep(Math.max(Date.now() + clockOffset, typedAt + 1));
}

/** Store the draft again, since another page may have dropped it. It is no newer for that. */
export function keepAgain() {
  if (isUnsaved()) keep(typedAt + 1, sendNow);
}

function keep(time, sendIt = sendSoon) {
  typedAt = time;
  const unsaved = isUnsaved();
  byId("main").classList.toggle("unsaved", unsaved);
  atRisk = unsaved && !storage.keep(current());
  showStatus(unsaved ? "Keeping draft…" : "");
  if (unsaved) return sendIt();
  storage.settle(typedAt);
  for (const draft of [current(), ...continued.splice(0)]) drop(draft);
}

/** Delete a draft, as far as it had been typed. */
export function drop(draft) {
  toKeep.delete(draft.key);
  toDrop.set(draft.key, { key: draft.key, typed_at: draft.typed_at, is_own: draft.key === key });
  storage.startDropping(draft);
  dropped.postMessage(draft.key);
  sendNow();
}

/** Store some work as a draft apart from the page's own, and return that draft. */
export function keepApart(draft) {
  const apart = { ...draft, key: newKey() };
  storage.keepApart(apart);
  toKeep.set(apart.key, apart);
  sendNow();
  return apart;
}

/** Send all that the server lacks. What is to be kept goes first, and nothing is dropped after a failure. */
async function send() {
  const failure = (await sendApart()) ?? (await sendOwn()) ?? (await sendDrops());
  report("draft", failure);
  if (failure && !keptMark() && isUnsaved()) showStatus(atRisk ? "Draft not kept" : "Draft kept in this browser");
  if (failure && ![413, 422].includes(failure.status)) sendLater();
}

async function sendApart() {
  for (const draft of toKeep.values()) {
    const reply = await post(urlOf("draft/"), draft);
    // A draft that the server refuses for its size stays in the browser.
    if (!reply.ok && ![413, 422].includes(reply.status)) return reply;
    toKeep.delete(draft.key);
    if (reply.ok) storage.release(draft);
  }
}

async function sendOwn() {
  if (keptMark() || !isUnsaved()) return;
  const draft = current();
  const reply = await post(urlOf("draft/"), draft);
  if (draft.typed_at === typedAt && reply.ok) {
    [keptAt, atRisk] = [typedAt, false];
    storage.release(draft);
    for (const older of continued.splice(0)) drop(older);
    showStatus("Draft kept");
  }
  return reply.ok ? undefined : reply;
}

async function sendDrops() {
  for (const draft of toDrop.values()) {
    const reply = await post(urlOf("draft/discard/"), draft);
    if (!reply.ok) return reply;
    if (toDrop.get(draft.key) === draft) toDrop.delete(draft.key);
    storage.finishDropping(draft);
  }
}

const sendNow = debounced(0, () => inTurn(send));
const sendSoon = debounced(600, sendNow);
const sendLater = debounced(5000, sendNow);

/** Send the work once more, since another device may have dropped its draft a moment ago. */
function leave() {
  for (const draft of toDrop.values()) postOnLeaving(urlOf("draft/discard/"), draft);
  if (isUnsaved() && !postOnLeaving(urlOf("draft/"), current())) storage.keep(current());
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

/** Start to keep the work that is on the page, which started from a version. */
export function startKeeping(baseVersion) {
  if (isUnsaved()) {
    base = baseVersion;
    changed();
  }
  dropped.addEventListener("message", ({ data }) => data === key && keepAgain());
  source.addEventListener("input", changed);
  onSettingsChange(changed);
  addEventListener("beforeunload", (event) => atRisk && event.preventDefault());
  addEventListener("pagehide", leave);
}
