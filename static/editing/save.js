import { byId, element, on } from "../common/dom.js";
import { keepUnsent, whileSending } from "../common/forms.js";
import { post } from "../common/http.js";
import { closeMenus, openDialog, showDialog, toast } from "../common/overlays.js";
import { change, current, inTurn, isUnsaved, rebase } from "./draft.js";
import { discard, restore, setAside } from "./offers.js";
import { state, urlOf } from "./state.js";
import { report } from "./trouble.js";
import { sameWork } from "./work.js";

const form = byId("save");
const dialog = byId("dialog");
// The server's merge of the typed text with newer versions, until the writer confirms it.
let offered;
// The save that is on its way: its work, and the promise of its result.
let saving;

function showStatus(html) {
  htmx.swap("#status", html, { swapStyle: "innerHTML" });
  byId("newer").hidden = true;
  document.dispatchEvent(new Event("galley:versioned"));
}

function offerMerge(reply, sent) {
  // A merge of older text would drop what was typed while it was on its way.
  if (!sameWork(sent, current())) return catchUp();
  if (!isUnsaved()) return takeMerge({ ...reply, merged: reply.saved });
  offered = reply;
  showDialog(reply.dialog);
}

function takeMerge({ saved, merged, status }) {
  change({ ...merged, base_version: saved.base_version });
  rebase(saved);
  showStatus(status);
}

/** Show the merge with the answers in the dialog, and resolve to it. Resolve to nothing if they no longer apply. */
async function answeredMerge(questions) {
  const answers = () => [...new FormData(questions).values()].join(" ");
  const sent = { ...current(), their_version: offered.saved.base_version, answers: answers() };
  if (!sent.answers) return offered;
  const { data, message } = await post(urlOf("catch-up/"), sent);
  if (!dialog.open || !questions.isConnected || sent.answers !== answers()) return;
  const outcome = byId("merge-outcome");
  if (!data) {
    outcome.replaceChildren(element("p", { className: "notice error", role: "alert" }, message));
  } else if (data.saved.base_version !== sent.their_version) {
    offerMerge(data, sent);
  } else {
    htmx.swap(outcome, data.outcome, { swapStyle: "innerHTML" });
    return data;
  }
}

async function confirmMerge(questions, andSave) {
  const reply = await answeredMerge(questions);
  if (!reply) return;
  dialog.close();
  takeMerge(reply);
  if (andSave) await save();
}

/** Save a version, and resolve to whether the text is saved now. Work that is being saved is not sent again. */
function save(note = form.note.value) {
  if (!saving || !sameWork(saving.work, current())) {
    const started = { work: current(), result: inTurn(() => sendVersion(note)) };
    saving = started;
    started.result.finally(() => {
      if (saving === started) saving = null;
    });
  }
  return saving.result;
}

async function sendVersion(note) {
  const sent = current();
  const reply = await post(urlOf("save/"), { ...sent, note });
  report("save", reply.data ? null : reply);
  if (reply.status === 409) offerMerge(reply.data, sent);
  if (!reply.ok) return false;
  const { created, saved, status } = reply.data;
  rebase(saved);
  showStatus(status);
  if (created) form.reset();
  toast(created ? `Saved version ${saved.base_version}.` : "Nothing has changed, so there is no new version.");
  return true;
}

async function catchUp() {
  const sent = current();
  const reply = await post(urlOf("catch-up/"), sent);
  if (reply.ok) offerMerge(reply.data, sent);
  else toast(reply.message, "error");
}

function publish() {
  const isSaved = () => !(isUnsaved() || state.saved.is_example) || save();
  return openDialog(() => urlOf(`publish/?version=${current().base_version}`), isSaved);
}

export function startSaving() {
  restore();
  keepUnsent(form.note, `${state.storageKey}:note`, "reset");
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    whileSending(form, save);
  });
  document.addEventListener("keydown", (event) => {
    if (!(event.ctrlKey || event.metaKey) || event.altKey || event.key.toLowerCase() !== "s") return;
    event.preventDefault();
    if (!dialog.open && !event.repeat) save();
  });
  byId("main").addEventListener("input", () => report("save", null));
  byId("discard").addEventListener("click", () => {
    discard();
    report("save", null);
  });
  byId("reset")?.addEventListener("click", () => {
    closeMenus();
    setAside();
    change({ ...state.saved, ...state.builtinDefault });
    save("Reset to the default");
  });
  on(byId("main"), "click", "#catch-up", (button) => whileSending(button, catchUp));
  on(byId("main"), "click", "#publish", (button) => whileSending(button, publish));
  on(dialog, "change", "#merge", (questions) => questions.checkValidity() && answeredMerge(questions));
  on(dialog, "submit", "#merge", (questions, event) => {
    event.preventDefault();
    whileSending(questions, () => confirmMerge(questions, event.submitter.value === "save"));
  });
}
