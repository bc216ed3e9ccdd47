// Above the preview: a field for each input that the text uses, and of a prompt's pickers only those that it uses.
// What differs from the examples is kept in two hidden fields among the pickers, and is remembered with them.

import { byId, on } from "../common/dom.js";
import { absentNames, setAbsent } from "./drawers.js";
import { changeInputs } from "./inputs.js";
import { asTyped, dump, JsonObject, parse, typedValue } from "./json.js";
import { notes, onReply } from "./live.js";

const box = byId("values");
const choice = byId("choice");
// Each field's element, by its input's name.
const rows = new Map();

const part = (row, name) => row.querySelector(`[name=${name}]`);
const inputOf = (row) => notes().inputs.find(({ name }) => rows.get(name) === row);
const exampleOf = ({ example }) => (example === null ? undefined : parse(example));

function givenValues() {
  const given = parse(choice.input_values.value);
  return given instanceof JsonObject ? given : new JsonObject();
}

/** Give an input a value of its own, or with undefined, its example again. */
function give(input, value, isAbsent = false) {
  const given = givenValues();
  given.set(input.name, value);
  choice.input_values.value = given.keys.length ? dump(given) : "";
  setAbsent(input.name, isAbsent);
  choice.input_values.dispatchEvent(new Event("input", { bubbles: true }));
}

function draw() {
  const { inputs, pickers } = notes();
  for (const [name, row] of rows) {
    if (inputs.some((input) => input.name === name)) continue;
    row.remove();
    rows.delete(name);
  }
  const given = givenValues();
  for (const [place, input] of inputs.entries()) {
    if (!rows.has(input.name)) rows.set(input.name, byId("value-field").content.firstElementChild.cloneNode(true));
    const row = rows.get(input.name);
    if (box.children[place] !== row) box.insertBefore(row, box.children[place] ?? null);
    fill(row, input, given.get(input.name));
  }
  for (const picker of pickers ? choice.querySelectorAll("[data-picker]") : []) {
    picker.classList.toggle("unused", !pickers.includes(picker.dataset.picker));
  }
}

function fill(row, input, own) {
  const value = own === undefined ? exampleOf(input) : own;
  const isSent = value !== undefined && !absentNames().includes(input.name);
  const field = part(row, "value");
  // Leave alone what is being typed, and any spelling of the same value.
  const isShown = isSent && dump(typedValue(field.value, input.type)) === dump(value);
  if (field !== document.activeElement && !isShown) field.value = isSent ? asTyped(value, input.type) : "";
  Object.assign(field, { ariaLabel: input.name, title: input.description });
  field.placeholder = isSent ? "Empty" : input.hasDefault ? "Left out, so it has its default" : "Left out";
  Object.assign(part(row, "sent"), { checked: isSent, ariaLabel: `Send ${input.name}` });
  row.querySelector("code").textContent = input.name;
  row.lastElementChild.hidden = own === undefined || !isSent;
  if (part(row, "keep")) part(row, "keep").hidden = !input.isOwn;
}

on(box, "input", "#values > div", (row, { target }) => {
  const input = inputOf(row);
  if (target.name === "sent") {
    const own = givenValues().get(input.name);
    const hasValue = own !== undefined || input.example !== null;
    give(input, hasValue ? own : "", !target.checked);
  } else {
    const value = typedValue(target.value, input.type);
    give(input, dump(value) === input.example ? undefined : value);
  }
});

on(box, "click", "button", (button) => {
  const row = button.closest("#values > div");
  const input = inputOf(row);
  const value = givenValues().get(input.name);
  if (button.name === "keep") {
    if (!changeInputs((schema) => schema.find(input.name)?.set("example", value))) return;
    // A captured render has no examples to fall back on.
    if (choice.captured.value) return;
    input.example = dump(value);
  }
  give(input, undefined);
  part(row, "sent").focus();
});

choice.addEventListener("galley:chosen", draw);
choice.addEventListener("htmx:afterSwap", draw);
onReply(draw);
draw();
