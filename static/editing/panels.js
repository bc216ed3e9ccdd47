// The problems list, and the Variables and Use panels.

import { byId, debounced, on } from "../common/dom.js";
import { load } from "../common/http.js";
import { mayBeInTag } from "./completion.js";
import { replace, select } from "./edits.js";
import { locate } from "./live.js";
import { urlOf } from "./state.js";

const source = byId("source");
const panel = byId("variables-panel");
const filter = panel.querySelector("input");

on(byId("problems"), "click", "[data-start]", ({ dataset }) => {
  const place = locate(Number(dataset.start), Number(dataset.end));
  if (!place) return;
  if (dataset.text === undefined) select(...place);
  else replace(...place, dataset.text);
});

function applyFilter() {
  for (const entry of byId("variables").children) {
    entry.hidden = !entry.textContent.toLowerCase().includes(filter.value.trim().toLowerCase());
  }
}

/** Redraw a panel from the picked records whenever it is in view. */
function drawOnDemand(name) {
  const source = byId(`${name}-panel`);
  const draw = () => {
    if (source.hidden) return;
    const values = Object.fromEntries(new FormData(byId("choice")));
    load("POST", urlOf(`${name}/`), { source, target: byId(name), values });
  };
  byId(`${name}-tab`).addEventListener("galley:shown", draw);
  byId("choice").addEventListener("galley:chosen", debounced(200, draw));
}

drawOnDemand("variables");
drawOnDemand("use");
filter.addEventListener("input", applyFilter);
panel.addEventListener("htmx:afterSwap", applyFilter);
on(panel, "click", "button", ({ value }) =>
  replace(source.selectionStart, source.selectionEnd, mayBeInTag() ? value : `{{ ${value} }}`),
);
