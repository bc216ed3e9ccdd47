// Keeps the highlighted copy under the textarea in step with it, and places things by it.

import { byId } from "../common/dom.js";
import { HighlightedCopy } from "../common/highlight.js";

// Paint this many pixels beyond each edge, so that a row that is partly in view is painted whole.
const MARGIN = 50;
const mirror = byId("mirror");
const source = byId("source");
const copy = new HighlightedCopy(mirror);

/** Colour the copy with the spans that the server found in `text`, which may be behind the textarea by now. */
export function colour(spans, text) {
  copy.show(source.value);
  copy.colour(spans, text);
  paintInView();
}

/** Update the copy to match the textarea at once. Colours come later, with the server's reply. */
export function follow() {
  copy.show(source.value);
  paintInView();
}

function paintInView() {
  mirror.scrollTop = source.scrollTop;
  const { top, bottom } = mirror.getBoundingClientRect();
  copy.paint(copy.offsetBelow(top - MARGIN), copy.offsetBelow(bottom + MARGIN));
}

export const boxAt = (offset) => copy.boxAt(offset);

export const tokenAt = (x, y) => copy.tokenAt(x, y);

/** Show a floating box under the character at `offset`, or over it where there is no room. */
export function float(box, offset) {
  const anchor = boxAt(offset);
  box.hidden = false;
  const below = anchor.bottom + 6;
  const top = below + box.offsetHeight < innerHeight ? below : anchor.top - box.offsetHeight - 6;
  box.style.top = `${Math.max(4, top)}px`;
  box.style.left = `${Math.max(4, Math.min(anchor.left - 12, innerWidth - box.offsetWidth - 8))}px`;
}

source.addEventListener("input", follow);
source.addEventListener("scroll", paintInView);
new ResizeObserver(paintInView).observe(source);
source.addEventListener("compositionstart", () => source.classList.add("composing"));
source.addEventListener("compositionend", () => source.classList.remove("composing"));
