// A picker searches the server for a record, and fires "galley:picked" when one is chosen.

import { element, on } from "./dom.js";
import { search, steer } from "./options.js";

function searchIn(picker) {
  const box = picker.querySelector("[type=search]");
  search(box, { project: box.form.elements.project?.value ?? "" });
}

function add(picker, { value, dataset }) {
  picker.parentElement.querySelector(`[type=checkbox][value="${value}"]`)?.parentElement.remove();
  const box = element("input", { type: "checkbox", name: picker.dataset.name, value, checked: true });
  picker.before(element("label", {}, box, ` ${dataset.label}`));
}

function pick(option) {
  const picker = option.closest(".picker");
  const only = picker.querySelector("[type=hidden]");
  if (only) {
    only.value = option.value;
    picker.querySelector("summary b").textContent = option.dataset.label;
  } else if (option.value) {
    add(picker, option);
  }
  picker.querySelector("[type=search]").value = "";
  picker.open = false;
  picker.querySelector("summary").focus();
  picker.dispatchEvent(new CustomEvent("galley:picked", { bubbles: true, detail: picker.dataset.name }));
}

on(document, "toggle", ".picker[open]", searchIn);
on(document, "input", ".picker", searchIn);
on(document, "click", ".picker .options button", pick);

on(document, "keydown", ".picker[open]", steer);
