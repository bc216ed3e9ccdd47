// Asks the server to highlight, check and render the text. One request is out at a time, so replies come in order.

import { byId, debounced } from "../common/dom.js";
import { difference } from "../common/sequences.js";
import { colour } from "./mirror.js";
import "./patch.js";
import { toUnits } from "./text.js";
import { report } from "./trouble.js";
import { choiceAndWork, onSettingsChange } from "./work.js";

const previewer = byId("previewer");
const source = byId("source");
// The text that the highlighting, the problems and the preview on the page were made from.
let answered = source.defaultValue;
let asked;
let hasNewSettings = false;
let parsedNotes;
const listeners = [];

export const currentView = () => byId("views").querySelector("[aria-selected=true]").dataset.view;

const refreshNow = () => htmx.trigger(previewer, "refresh");
// One step may change the text and several settings, and should ask once.
export const refresh = debounced(0, refreshNow);
const retry = debounced(3000, refresh);

export function notes() {
  parsedNotes ??= JSON.parse(byId("notes").textContent);
  return parsedNotes;
}

/** Return where a span of the server's last reply is in the textarea now, or null if it was edited since. */
export function locate(startPoint, endPoint) {
  const [start, end] = [toUnits(answered, startPoint), toUnits(answered, endPoint)];
  if (answered === source.value) return [start, end];
  const change = difference(answered, source.value);
  if (end <= change.start) return [start, end];
  const shift = change.newEnd - change.oldEnd;
  return start >= change.oldEnd ? [start + shift, end + shift] : null;
}

export const onReply = (listener) => listeners.push(listener);

export const isCurrent = () => answered === source.value;

function showChecked(isChecked) {
  for (const id of ["counts", "changes"]) byId(id).hidden = !isChecked;
  for (const id of ["unchecked", "uncompared"]) byId(id).hidden = isChecked;
}

previewer.addEventListener("htmx:configRequest", ({ detail }) => {
  const fields = choiceAndWork();
  asked = fields.source;
  Object.assign(detail.parameters, fields, { view: currentView() });
});

// Update in the same browser task as the swap, so that text typed since the request never flickers away.
previewer.addEventListener("htmx:afterSwap", () => {
  answered = asked;
  hasNewSettings = false;
  parsedNotes = null;
  colour(notes().spans, answered);
  showChecked(true);
  report("preview", null);
  for (const listener of listeners) listener();
});

previewer.addEventListener("galley:failed", (event) => {
  event.preventDefault();
  showChecked(isCurrent() && !hasNewSettings);
  report("preview", event.detail);
  if (![413, 422].includes(event.detail.status)) retry();
});

colour(notes().spans, answered);
// A typed key asks before anything else, so that the server works while the browser draws that key.
source.addEventListener("input", ({ data }) => (data?.length === 1 ? refreshNow() : refresh()), { capture: true });
onSettingsChange(() => {
  hasNewSettings = true;
  refresh();
});
byId("views").addEventListener("galley:shown", refresh);
document.addEventListener("galley:outdated", refresh);
// Records may have changed in another tab.
document.addEventListener("visibilitychange", () => document.hidden || refresh());
