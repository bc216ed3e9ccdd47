// The highlighted copy that lies under the textarea, with one element for each line.

import { byId, element } from "../common/dom.js";
import { difference, lineAt } from "./text.js";

const mirror = byId("mirror");
const source = byId("source");
let shown = source.defaultValue;

/** Say that the server has filled the copy from `text`, which may be behind the textarea by now. */
export function highlighted(text) {
  shown = text;
  follow();
}

/** Update the copy to match the textarea at once. Colours come later, with the server's reply. */
export function follow() {
  const text = source.value;
  if (text !== shown) {
    const { start, oldEnd, newEnd } = difference(shown, text);
    const added = text.slice(start, newEnd);
    const range = rangeOf(start, oldEnd);
    const node = range.startContainer;
    if (node === range.endContainer && node.nodeType === Node.TEXT_NODE && !added.includes("\n")) {
      node.replaceData(range.startOffset, oldEnd - start, added);
    } else {
      replaceLines(text, start, oldEnd, newEnd);
    }
    shown = text;
  }
  scrollAlong();
}

function replaceLines(text, start, oldEnd, newEnd) {
  const first = lineAt(shown, start);
  const old = new Range();
  old.setStart(mirror, first.line);
  old.setEnd(mirror, lineAt(shown, oldEnd).line + 1);
  const end = text.indexOf("\n", newEnd);
  const lines = new DocumentFragment();
  for (const line of text.slice(first.start, end === -1 ? undefined : end).split("\n")) {
    lines.append(element("div", { textContent: line }));
  }
  old.deleteContents();
  old.insertNode(lines);
}

function scrollAlong() {
  mirror.scrollTop = source.scrollTop;
}

function pointAt(offset) {
  const { line, start } = lineAt(shown, offset);
  const texts = document.createTreeWalker(mirror.children[line], NodeFilter.SHOW_TEXT);
  let rest = offset - start;
  while (texts.nextNode()) {
    if (rest <= texts.currentNode.length) return [texts.currentNode, rest];
    rest -= texts.currentNode.length;
  }
  return [mirror.children[line], 0];
}

function rangeOf(start, end) {
  const range = new Range();
  range.setStart(...pointAt(start));
  range.setEnd(...pointAt(end));
  return range;
}

/** Return where on the screen the character at `offset` is, or the end of its line. */
export function boxAt(offset) {
  const range = rangeOf(offset, offset < shown.length && shown[offset] !== "\n" ? offset + 1 : offset);
  return [...range.getClientRects()].at(-1) ?? mirror.children[lineAt(shown, offset).line].getBoundingClientRect();
}

/** Return the offset of the highlighted token at a point on the screen, if there is one. */
export function tokenAt(x, y) {
  const token = document.elementsFromPoint(x, y).find((found) => found.matches("#mirror span"));
  if (!token) return null;
  const before = new Range();
  before.setStart(mirror, 0);
  before.setEndBefore(token);
  return before.toString().length + [...mirror.children].indexOf(token.parentElement);
}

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
source.addEventListener("scroll", scrollAlong);
source.addEventListener("compositionstart", () => source.classList.add("composing"));
source.addEventListener("compositionend", () => source.classList.remove("composing"));
