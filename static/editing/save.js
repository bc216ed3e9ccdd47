import { byId, on } from "../common/dom.js";
import { whileSending } from "../common/forms.js";
import { load, post } from "../common/http.js";
import { closeMenus, showDialog, toast } from "../common/overlays.js";
import { change, current, inTurn, isUnsaved, rebase, restore, setAside } from "./draft.js";
import { state, urlOf } from "./state.js";
import { report } from "./trouble.js";

const form = byId("save");
// The server's merge of the typed text with newer versions, until the writer confirms it.
let offered;

function showStatus(html) {
  htmx.swap("#status", html, { swapStyle: "innerHTML" });
  byId("newer").hidden = true;
  document.dispatchEvent(new Event("galley:versioned"));
}

function offerMerge(reply, sent) {
  // A merge of older text would drop what was typed while it was on its way.
  if (sent.typed_at !== current().typed_at) return catchUp();
  if (!isUnsaved()) return takeMerge(reply);
  offered = reply;
  showDialog(reply.dialog);
}

function takeMerge({ saved, merged, status }) {
  change({ ...merged, base_version: saved.base_version });
  rebase(saved);
  showStatus(status);
}

/** Save a version, and resolve to whether the text is saved now. */
function save(note = form.note.value) {
  return inTurn(async () => {
    const sent = current();
    const reply = await post(urlOf("save/"), { ...sent, note });
    report("save", reply.data ? null : { ...reply, message: `Not saved. ${reply.message}` });
    if (reply.status === 409) offerMerge(reply.data, sent);
    if (!reply.ok) return false;
    const { created, saved, status } = reply.data;
    rebase(saved);
    showStatus(status);
    if (created) form.reset();
    toast(created ? `Saved version ${saved.base_version}.` : "Nothing has changed, so there is no new version.");
    return true;
  });
}

async function catchUp() {
  const sent = current();
  const reply = await post(urlOf("catch-up/"), sent);
  if (reply.ok) offerMerge(reply.data, sent);
  else toast(reply.message, "error");
}

async function publish() {
  if (!(isUnsaved() || state.saved.is_example) || (await save())) {
    load("GET", urlOf(`publish/?version=${current().base_version}`), { target: "#dialog" });
  }
}

export function startSaving() {
  restore();
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    whileSending(form, save);
  });
  document.addEventListener("keydown", (event) => {
    if (!(event.ctrlKey || event.metaKey) || event.altKey || event.key.toLowerCase() !== "s") return;
    event.preventDefault();
    if (!byId("dialog").open) save();
  });
  byId("main").addEventListener("input", () => report("save", null));
  byId("discard").addEventListener("click", () => {
    change(state.saved);
    toast("Draft discarded. Ctrl+Z brings it back.");
  });
  byId("reset")?.addEventListener("click", () => {
    closeMenus();
    setAside();
    change({ ...state.saved, ...state.builtinDefault });
    save("Reset to the default");
  });
  byId("catch-up").addEventListener("click", catchUp);
  byId("publish").addEventListener("click", publish);
  on(byId("dialog"), "click", "[data-merge]", ({ dataset }) => {
    byId("dialog").close();
    takeMerge(offered);
    if (dataset.merge === "save") save();
  });
}
