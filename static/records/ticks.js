// Ticking tasks in a list: some, a page of them, or all that match.

import { byId, on } from "../common/dom.js";

const rowBoxes = () => [...document.querySelectorAll("[name=ticked]")];
let lastClicked;

function showTicks() {
  const form = byId("ticked");
  const boxes = rowBoxes();
  const ticked = boxes.filter((box) => box.checked).length;
  const isWholePage = ticked === boxes.length;
  const { all } = form.elements;
  if (all && !isWholePage) all.checked = false;
  Object.assign(byId("tick-page"), { checked: isWholePage, indeterminate: ticked > 0 && !isWholePage });
  const count = all?.checked ? Number(form.dataset.matches) : ticked;
  form.querySelector("output").value = count ? `${count.toLocaleString("en")} ticked` : "";
  for (const button of form.querySelectorAll("button")) button.disabled = !count;
}

on(document, "change", "#ticked [type=checkbox]", ({ checked }) => {
  for (const box of rowBoxes()) box.checked = checked;
  showTicks();
});

on(document, "click", "[name=ticked]", (clicked, { shiftKey }) => {
  if (shiftKey && lastClicked?.isConnected) {
    const boxes = rowBoxes();
    const ends = [boxes.indexOf(lastClicked), boxes.indexOf(clicked)];
    for (const box of boxes.slice(Math.min(...ends), Math.max(...ends) + 1)) box.checked = clicked.checked;
  }
  lastClicked = clicked;
  showTicks();
});

// Until a search has answered, the rows and their buttons are those of the last one.
for (const [type, isWaiting] of [
  ["htmx:beforeSend", true],
  ["htmx:afterRequest", false],
]) {
  on(document, type, ".list-filters", (form, { target }) => {
    if (target === form) for (const id of ["results", "list-header"]) byId(id).inert = isWaiting;
  });
}
