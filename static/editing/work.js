// The writer's work: the text, and the settings that are versioned with it. Each of them is a string.

import { byId } from "../common/dom.js";

export const SETTINGS = ["syntax", "options", "inputs", "config"];
const PARTS = ["source", ...SETTINGS];
const menu = byId("options");
const options = [...menu.querySelectorAll("input")];
const listeners = [];

const ticked = () => options.filter((box) => box.checked).map((box) => box.value);

export function work() {
  const [source, syntax, inputs, config] = ["source", "syntax", "inputs", "config"].map((name) => byId(name).value);
  return { source, syntax, options: syntax === "jinja" ? ticked().join(" ") : "", inputs, config };
}

export const sameWork = (a, b) => PARTS.every((name) => a[name] === b[name]);

/** Return the pickers and the work, as the fields of a request. htmx cannot encode half of an emoji. */
export function choiceAndWork() {
  const fields = [...new FormData(byId("choice")), ...Object.entries(work())];
  return Object.fromEntries(fields.map(([name, text]) => [name, text.toWellFormed()]));
}

export const onSettingsChange = (listener) => listeners.push(listener);

/** Put some or all of the settings on the page. */
export function setSettings(settings) {
  const before = work();
  const changed = SETTINGS.filter((name) => name in settings && settings[name] !== before[name]);
  for (const name of changed) {
    if (name === "options") for (const box of options) box.checked = settings.options.split(" ").includes(box.value);
    else byId(name).value = settings[name];
  }
  if (changed.length) announce();
}

function announce() {
  menu.hidden = byId("syntax").value !== "jinja";
  menu.querySelector("b").textContent = ticked().join(", ") || "default";
  for (const listener of listeners) listener();
}

for (const name of SETTINGS) byId(name).addEventListener("input", announce);
announce();
