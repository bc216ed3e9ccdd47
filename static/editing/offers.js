// Which of the writer's drafts a page opens on, and the notices that offer the others or undo a deletion.

import { byId, element, on } from "../common/dom.js";
import { change, continueFrom, current, drop, isUnsaved, keepApart, startKeeping, storage } from "./draft.js";
import { refresh } from "./live.js";
import { follow } from "./mirror.js";
import { state } from "./state.js";
import { onSettingsChange, sameWork, setSettings } from "./work.js";

const source = byId("source");
const notices = byId("other-drafts");
// The work that Discard last took away, and its notice.
let discarded;

const isUpToDate = (draft) => draft.base_version === state.saved.base_version;
const covers = (later, draft) => later.key === draft.key && later.typed_at >= draft.typed_at;
const when = (draft) => new Date(draft.typed_at).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

/** Add a notice. Each of its buttons takes it away, and an action may return another notice for its place. */
function notify(text, actions, level = "") {
  const notice = element("p", { className: `notice bar ${level}`, role: "status" });
  const buttons = Object.entries(actions).map(([label, action]) => {
    const onclick = () => {
      const next = action();
      notice.replaceWith(next ?? "");
      (next?.querySelector("button") ?? source).focus();
    };
    return element("button", { type: "button", className: "small", onclick }, label);
  });
  notice.append(element("span", { className: "grow" }, text), ...buttons);
  return notices.appendChild(notice);
}

function offer(draft) {
  const older = isUpToDate(draft) ? "" : ` It is from before v${state.saved.base_version} was saved.`;
  const actions = { "Switch to it": () => switchTo(draft), "Delete it": () => deleteOffered(draft) };
  return notify(`You have other unsaved text for this, from ${when(draft)}.${older}`, actions, "warning");
}

function deleteOffered(draft) {
  drop(draft);
  return notify(`Deleted the unsaved text from ${when(draft)}.`, { Undo: () => offer(keepApart(draft)), Close() {} });
}

/** Keep the unsaved text as a draft of its own, before other text takes its place. */
export function setAside() {
  if (isUnsaved()) offer(keepApart(current()));
}

function switchTo(draft) {
  setAside();
  change(draft);
  continueFrom(draft);
}

on(byId("dialog"), "click", "[data-earlier-draft]", (button) => {
  byId("dialog").close();
  setAside();
  change(JSON.parse(button.dataset.earlierDraft));
});

export function discard() {
  const draft = current();
  change(state.saved);
  const undo = () => {
    setAside();
    change(draft);
  };
  discarded?.notice.remove();
  discarded = { draft, notice: notify("Draft discarded.", { Undo: undo, Close() {} }) };
}

function noticeUndoByKey() {
  if (discarded?.notice.isConnected && sameWork(discarded.draft, current())) discarded.notice.remove();
}

/** Return the drafts that the server and this browser have, newest first, and finish dropping those that were let go. */
function knownDrafts() {
  const gone = storage.undropped;
  const all = [...storage.unsent, ...state.drafts].sort((a, b) => b.typed_at - a.typed_at);
  for (const draft of gone) drop(draft);
  const isNewestOfItsKey = (draft) => all.find(({ key }) => key === draft.key) === draft;
  return all.filter((draft) => isNewestOfItsKey(draft) && !gone.some((other) => covers(other, draft)));
}

/** Open on this tab's own work, else on the newest draft that hides no saved version, and offer whatever else there is. */
export function restore() {
  const drafts = knownDrafts();
  const own = storage.own;
  // The server has put its own pick on the page, where the writer may be typing already.
  const typedEarly = source.value !== source.defaultValue;
  const newest = drafts.find((draft) => isUpToDate(draft) && draft.typed_at > storage.settledAt);
  const opened = (typedEarly ? state.drafts.find(isUpToDate) : (own ?? newest)) ?? state.saved;
  const others = own ? [own, ...drafts.filter((draft) => !covers(own, draft))] : drafts;
  for (const draft of others) {
    if (sameWork(draft, state.saved)) drop(draft);
    else if (sameWork(draft, opened) || covers(opened, draft)) continueFrom(draft);
    else offer(draft);
  }
  if (!typedEarly) {
    source.value = opened.source;
    setSettings(opened);
  }
  if (source.value !== source.defaultValue) {
    follow();
    refresh();
  }
  if (own && !isUnsaved()) storage.settle(own.typed_at);
  startKeeping(opened.base_version);
  source.addEventListener("input", noticeUndoByKey);
  onSettingsChange(noticeUndoByKey);
  document.addEventListener("galley:versioned", () => discarded?.notice.remove());
}
