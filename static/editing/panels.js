// The Variables and Use panels.

import { byId, debounced, on } from "../common/dom.js";
import { load } from "../common/http.js";
import { showTab } from "../common/tabs.js";
import { mayBeInTag } from "./completion.js";
import { replace } from "./edits.js";
import { urlOf } from "./state.js";
import { choiceAndWork, onSettingsChange } from "./work.js";

const source = byId("source");
const panel = byId("variables-panel");
const filter = panel.querySelector("input");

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
    load("POST", urlOf(`${name}/`), { source, target: byId(name), values: choiceAndWork() });
  };
  byId(`${name}-tab`).addEventListener("galley:shown", draw);
  const drawSoon = debounced(200, draw);
  byId("choice").addEventListener("galley:chosen", drawSoon);
  document.addEventListener("galley:versioned", drawSoon);
  onSettingsChange(drawSoon);
}

drawOnDemand("variables");
drawOnDemand("use");
// A redraw keeps the call's language.
let language;
on(byId("use"), "galley:shown", "[role=tab]", ({ id }) => {
  language = id;
});
byId("use").addEventListener("htmx:afterSwap", () => byId(language) && showTab(byId(language)));
filter.addEventListener("input", applyFilter);
panel.addEventListener("htmx:afterSwap", applyFilter);
on(panel, "click", "button", ({ value }) =>
  replace(source.selectionStart, source.selectionEnd, mayBeInTag() ? value : `{{ ${value} }}`),
);
