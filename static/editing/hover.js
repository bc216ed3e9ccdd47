// What is known of the variable or the problem under the pointer, or under a resting caret.

import { byId, debounced, element } from "../common/dom.js";
import { isCurrent, notes } from "./live.js";
import { float, tokenAt } from "./mirror.js";
import { toCodePoints, toUnits } from "./text.js";

const source = byId("source");
const tip = byId("hover");
let pointer;

function hide() {
  tip.hidden = true;
}

/** Show the tip for an offset. `reach` is 1 for a caret, which also counts when it is just after a name. */
function show(offset, reach) {
  hide();
  if (offset === null || !isCurrent() || !byId("completion").hidden) return;
  const place = toCodePoints(source.value, offset);
  const here = ([start, end]) => start <= place && place < end + reach;
  const isHere = (note) => note.at(-1).some(here);
  const reference = notes().references.find(isHere);
  const problems = notes().problems.filter(isHere);
  if (!reference && !problems.length) return;
  tip.replaceChildren(...problems.map(([severity, message]) => element("p", { className: severity }, message)));
  if (reference) {
    const [name, description, value] = reference;
    tip.prepend(element("code", {}, name));
    if (description) tip.append(element("p", { className: "muted" }, description));
    if (value) tip.append(element("p", { className: "now" }, value));
  }
  const [start] = (reference ?? problems[0]).at(-1).find(here);
  float(tip, toUnits(source.value, start));
}

const showAtPointer = debounced(120, () => pointer && show(tokenAt(pointer.clientX, pointer.clientY), 0));

// Show no tip at the caret while the pointer is in use, since it would replace the pointer's tip.
const showAtCaret = debounced(500, () => {
  if (!pointer && document.activeElement === source && source.selectionStart === source.selectionEnd) {
    show(source.selectionStart, 1);
  }
});

source.addEventListener("mousemove", (event) => {
  pointer = event.buttons ? null : event;
  showAtPointer();
});
source.addEventListener("mouseleave", () => {
  pointer = null;
  hide();
});
source.addEventListener("keydown", () => {
  pointer = null;
  hide();
});
for (const type of ["input", "scroll", "blur"]) source.addEventListener(type, hide);
document.addEventListener("selectionchange", showAtCaret);
