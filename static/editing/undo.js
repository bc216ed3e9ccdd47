// Ctrl+Z and Ctrl+Shift+Z for a change that the page made to more than the text, such as a fix or Discard.
// The browser undoes the text, and the rest follows it. Where the text did not change, the keys are handled here.

import { byId } from "../common/dom.js";
import { SETTINGS, sameWork, work } from "./work.js";

const source = byId("source");
// Each step leads `from` one draft `to` another when it is taken.
const steps = { historyUndo: [], historyRedo: [] };

/** Note a change from one draft to another. `restore` puts some of a draft's fields back. */
export function undoable(before, after, restore) {
  if (sameWork(before, after)) return;
  steps.historyUndo.push({ from: after, to: before, restore });
  steps.historyRedo = [];
}

/** Take the last step in a direction that fits, and return whether there was one. */
function take(direction, fits) {
  const place = steps[direction].findLastIndex(fits);
  if (place === -1) return false;
  const [{ from, to, restore }] = steps[direction].splice(place, 1);
  steps[direction === "historyUndo" ? "historyRedo" : "historyUndo"].push({ from: to, to: from, restore });
  // A setting that was edited since then keeps that edit.
  const untouched = SETTINGS.filter((name) => work()[name] === from[name]);
  const fields = [...untouched, ...(from.base_version === to.base_version ? [] : ["base_version"])];
  restore(Object.fromEntries(fields.map((name) => [name, to[name]])));
  return true;
}

source.addEventListener("input", ({ inputType }) => {
  if (inputType in steps) take(inputType, ({ from, to }) => from.source !== to.source && to.source === source.value);
});

document.addEventListener("keydown", (event) => {
  const key = (event.ctrlKey || event.metaKey) && !event.altKey && event.key.toLowerCase();
  const isOtherField = event.target.matches("input, textarea") && !event.target.closest(".writing");
  if (!["z", "y"].includes(key) || isOtherField) return;
  const direction = key === "z" && !event.shiftKey ? "historyUndo" : "historyRedo";
  if (take(direction, ({ from, to }) => from.source === to.source && sameWork(from, work()))) event.preventDefault();
});
