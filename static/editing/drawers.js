// The fields that open under the pickers, such as More: which are left out, and which hold a bad value.

import { byId, on } from "../common/dom.js";
import { notes, onReply } from "./live.js";

const choice = byId("choice");
let openPlace = -1;

const drawers = () => [...choice.querySelectorAll(".drawer")];

/** Return the inputs and variables that the preview leaves out, as a caller may. */
export const absentNames = () => choice.absent.value.split("\n").filter(Boolean);

export function setAbsent(name, isAbsent) {
  const others = absentNames().filter((each) => each !== name);
  choice.absent.value = [...others, ...(isAbsent ? [name] : [])].join("\n");
}

function draw() {
  for (const box of choice.querySelectorAll("[data-sends]")) box.checked = !absentNames().includes(box.dataset.sends);
  for (const field of choice.querySelectorAll(".drawer :is(input, textarea)[name]")) {
    field.ariaInvalid = notes().badFields.includes(field.name) ? "true" : null;
  }
}

// Typing a value sends it again.
on(choice, "input", ".field:has([data-sends])", (row, { target }) => {
  const box = row.querySelector("[data-sends]");
  setAbsent(box.dataset.sends, target === box && !box.checked);
  choice.absent.dispatchEvent(new Event("input", { bubbles: true }));
});

on(choice, "toggle", ".drawer[open]", (drawer) => {
  if (document.activeElement !== drawer.firstElementChild) return;
  const fields = [...drawer.querySelectorAll(".field > :is(input, textarea)")].filter((each) => each.checkVisibility());
  (fields.find((field) => field.ariaInvalid) ?? fields[0])?.focus();
});

on(choice, "keydown", ".drawer[open]", (drawer, event) => {
  if (event.key !== "Escape" || event.isComposing) return;
  drawer.open = false;
  drawer.firstElementChild.focus();
});

choice.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.target === choice) openPlace = drawers().findIndex((drawer) => drawer.open);
});
choice.addEventListener("htmx:afterSwap", ({ detail }) => {
  if (detail.target === choice && openPlace !== -1) drawers()[openPlace].open = true;
  draw();
});
choice.addEventListener("galley:chosen", draw);
onReply(draw);
draw();
