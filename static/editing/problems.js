// The problems list: going to a problem's place, and applying a fix.

import { byId, on } from "../common/dom.js";
import { showTab } from "../common/tabs.js";
import { change } from "./draft.js";
import { replace, select } from "./edits.js";
import { changeInputs, showInputs } from "./inputs.js";
import { locate } from "./live.js";
import { toUnits } from "./text.js";

const source = byId("source");
const list = byId("problems");

/** Apply a fix as one step to undo. It may change the text and the syntax, and add inputs. */
function fix({ syntax, inputs, text = "" }, [start, end]) {
  if (!syntax && !inputs) return replace(start, end, text);
  const parts = { source: source.value.slice(0, start) + text + source.value.slice(end), ...(syntax && { syntax }) };
  const declare = (schema) => {
    for (const name of inputs.split("\n")) if (!schema.find(name)) schema.add(name);
  };
  // The fix's button is about to go, and the focus must not go with it.
  source.focus({ preventScroll: true });
  if (inputs) changeInputs(declare, parts);
  else change(parts);
}

on(list, "click", "[data-start]", ({ dataset }) => {
  const place = locate(Number(dataset.start), Number(dataset.end));
  if (!place) return;
  if (dataset.text === undefined) select(...place);
  else if (!source.readOnly) fix(dataset, place);
});

on(list, "click", ".offer button", ({ dataset }) => source.readOnly || fix(dataset, [0, 0]));

on(list, "click", "[data-unused]", ({ dataset }) => {
  if (source.readOnly) return;
  source.focus({ preventScroll: true });
  changeInputs((schema) => schema.remove(({ name }) => dataset.unused.split("\n").includes(name)));
});

on(list, "click", "[data-setting=inputs]", showInputs);
on(list, "click", "[data-setting=config]", () => {
  showTab(byId("config-tab"));
  byId("config").focus();
});

/** Go to the place that another template's problem links to. In a draft its text may have moved, or be gone. */
function goToLinkedPlace() {
  const { line, column, text = "", after = "" } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  if (!line) return;
  const above = source.value.split("\n", Math.max(Number(line) - 1, 0));
  const lineStart = above.reduce((sum, each) => sum + each.length + 1, 0);
  const expected = lineStart + toUnits(source.value.slice(lineStart), Number(column) - 1 || 0);
  const sought = source.value.includes(text + after) ? text + after : text;
  const found = [source.value.indexOf(sought, expected), source.value.lastIndexOf(sought, expected)];
  const [start] = found.filter((at) => at >= 0).sort((a, b) => Math.abs(a - expected) - Math.abs(b - expected));
  if (start === undefined) select(lineStart, lineStart);
  else select(start, start + text.length);
  history.replaceState(history.state, "", location.pathname + location.search);
}

// After the page's other modules, one of which may put back a draft.
requestAnimationFrame(goToLinkedPlace);
