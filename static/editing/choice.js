// The pickers above the preview.

import { byId, debounced, on } from "../common/dom.js";
import { whileSending } from "../common/forms.js";
import { load, post } from "../common/http.js";
import { toast } from "../common/overlays.js";
import { refresh } from "./live.js";
import { urlOf } from "./state.js";
import { choiceAndWork } from "./work.js";

const form = byId("choice");

function changed() {
  refresh();
  form.dispatchEvent(new Event("galley:chosen"));
}

/** Let the server draw the pickers again: a project brings one of its tasks, and a scenario brings everything. */
async function redraw(action, values) {
  const focused = document.activeElement.id;
  // Block input, since the redraw would overwrite anything typed meanwhile.
  form.inert = byId("values").inert = true;
  await load("POST", urlOf(action), { source: form, target: form, values });
  form.inert = byId("values").inert = false;
  if (document.activeElement === document.body) byId(focused)?.focus();
  changed();
}

/** Settle the pickers after one was used, or show one of coverage's cases, given as its section and key. */
export const choose = (picked) => redraw("choose/", { picked });

const remember = debounced(300, () => post(urlOf("choose/"), new FormData(form)));

async function saveScenario() {
  const field = byId("scenario-name");
  await redraw("scenario/", choiceAndWork());
  if (!field.isConnected && !byId("scenario-clash")) toast(`Saved the scenario ${field.value}.`);
}

form.addEventListener("galley:picked", ({ detail }) => choose(detail));
// A newly declared name needs an input of its own.
document.addEventListener("galley:saved", () => choose(""));
form.addEventListener("submit", (event) => event.preventDefault());
on(form, "change", "[name=run]", () => choose("run"));
on(form, "click", "#drop-capture", () => choose("captured"));
on(form, "click", "#save-scenario", (button) => whileSending(button, saveScenario));
on(form, "keydown", "#scenario-name", (_, { key, isComposing, repeat }) => {
  if (key === "Enter" && !isComposing && !repeat) byId("save-scenario").click();
});

on(form, "input", ":is(input, textarea)[name]:not(#scenario-name)", (field) => {
  const chip = form.querySelector(`[data-shows="${CSS.escape(field.name)}"]`);
  if (chip) chip.textContent = field.value.slice(0, 80) || "none";
  form.querySelector(".scenario").classList.add("edited");
  changed();
  remember();
});

// Fill an empty JSON field with its sample on focus, so that it can be edited. If unchanged, it stays the sample.
on(form, "focusin", "textarea.code", (field) => {
  field.value ||= field.placeholder;
});
on(form, "focusout", "textarea.code", (field) => {
  if (field.value === field.placeholder) field.value = "";
});
