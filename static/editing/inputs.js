// The Inputs tab: a table that edits their JSON Schema.

import { byId, element, on } from "../common/dom.js";
import { toast } from "../common/overlays.js";
import { showTab } from "../common/tabs.js";
import { change } from "./draft.js";
import { asTyped, dump, typedValue } from "./json.js";
import { notes, onReply } from "./live.js";
import { Schema } from "./schema.js";
import { onSettingsChange, setSettings } from "./work.js";

const json = byId("inputs");
const rows = byId("input-rows");
const VALUES = ["example", "default"];
let schema;
// The JSON that the table stands for. The table is drawn again only for another, so that typing keeps its place.
let shown;

const field = (row, name) => row.querySelector(`[name=${name}]`);
const inputOf = (row) => schema.inputs[[...rows.children].indexOf(row)];

/** Change the inputs as one step to undo, along with any other parts of the work. */
export function changeInputs(edit, parts = {}) {
  const edited = Schema.read(json.value);
  if (!edited) {
    showInputs();
    toast("Mend the inputs' JSON first.", "error");
    return false;
  }
  edit(edited);
  change({ ...parts, inputs: edited.text });
  return true;
}

export function showInputs() {
  showTab(byId("inputs-tab"));
  (schema ? byId("inputs-tab") : json).focus();
}

function draw() {
  if (json.value === shown) return;
  shown = json.value;
  schema = Schema.read(shown);
  byId("inputs-table").hidden = !schema;
  byId("inputs-unreadable").hidden = Boolean(schema);
  if (!schema) byId("inputs-json").open = true;
  rows.replaceChildren(...(schema?.inputs ?? []).map(rowFor));
  remark();
}

function rowFor(input) {
  const row = byId("input-row").content.firstElementChild.cloneNode(true);
  const type = input.get("type") ?? "";
  const types = field(row, "type");
  if (![...types.options].some((option) => option.value === type)) {
    types.append(element("option", { value: dump(type, null) }, Array.isArray(type) ? type.join(" or ") : dump(type)));
  }
  types.value = [...types.options].some((option) => option.value === type) ? type : dump(type, null);
  field(row, "name").value = input.name;
  field(row, "required").checked = input.isRequired;
  field(row, "description").value = asTyped(input.get("description"), "string");
  for (const name of VALUES) field(row, name).value = asTyped(input.get(name), type);
  return row;
}

function remark() {
  for (const [place, input] of (schema?.inputs ?? []).entries()) {
    const { name, others } = input;
    const remarks = [
      !name && input.keywords.length && "Give it a name.",
      name && schema.find(name) !== input && "Another input has this name.",
      notes().hiding.includes(name) && `It hides the variable ${name}, here and in the blocks that this text uses.`,
      input.isRequired && input.get("default") !== undefined && "It has a default, so callers can leave it out.",
      others.length && `It also has ${others.join(", ")}: see the JSON Schema.`,
    ];
    rows.children[place].querySelector("p").textContent = remarks.filter(Boolean).join(" ");
    for (const each of VALUES) field(rows.children[place], each).placeholder = input.get(each) === "" ? "Empty" : "";
    field(rows.children[place], "remove").ariaLabel = `Remove ${name || "this input"}`;
  }
}

on(rows, "input", "li", (row, { target }) => {
  const input = inputOf(row);
  const { name, value } = target;
  if (name === "name") input.name = value.trim();
  else if (name === "required") input.isRequired = target.checked;
  else if (name === "description") input.set(name, value || undefined);
  else if (name === "type") input.set(name, value ? typedValue(value) : undefined);
  // What the example and the default stand for depends on the type.
  for (const each of VALUES.filter((each) => each === name || (name === "type" && field(row, each).value))) {
    const text = field(row, each).value;
    input.set(each, text ? typedValue(text, input.get("type")) : undefined);
  }
  shown = schema.text;
  setSettings({ inputs: shown });
  remark();
});

on(rows, "click", "[name=remove]", (button) => {
  const row = button.closest("li");
  const gone = inputOf(row);
  schema.remove((input) => input === gone);
  row.remove();
  shown = schema.text;
  change({ inputs: shown });
  remark();
  byId("add-input").focus();
  if (gone.name) toast(`Removed ${gone.name}. Ctrl+Z brings it back.`);
});

byId("add-input")?.addEventListener("click", () => {
  rows.append(rowFor(schema.add("")));
  remark();
  field(rows.lastChild, "name").focus();
});

onSettingsChange(draw);
onReply(remark);
draw();
