// The coloured copy of a textarea's text, which lies under it.
// Each line is one text node, coloured by CSS highlights. An element for each token would round that token's width,
// and the line could then wrap at another word than the textarea's.

import { element } from "./dom.js";
import { difference, firstPassing } from "./sequences.js";

export class HighlightedCopy {
  #box;
  #text = "";
  #lineStarts = [0];
  // For each look, the start and the end of one token after another.
  #spans = {};
  #painted = [];
  #numbered = [];

  constructor(box) {
    this.#box = box;
    box.replaceChildren(element("div", {}, ""));
  }

  /** Show a text. Until it gets colours of its own, the old ones move along with their tokens. */
  show(text) {
    if (text === this.#text) return;
    const change = difference(this.#text, text);
    const [first, last] = [this.#lineAt(change.start), this.#lineAt(change.oldEnd)];
    const end = text.indexOf("\n", change.newEnd);
    const [line, ...more] = text.slice(this.#lineStarts[first], end === -1 ? undefined : end).split("\n");
    const kept = this.#box.children[first];
    kept.firstChild.data = line;
    for (let gone = first; gone < last; gone++) kept.nextSibling.remove();
    const added = new DocumentFragment();
    for (const each of more) added.append(element("div", {}, each));
    kept.after(added);
    this.#text = text;
    this.#lineStarts = lineStarts(text);
    move(this.#spans, change);
  }

  /** Take the spans that the server found in `text`, which may be behind the text that is shown. */
  colour(spans, text) {
    this.#spans = spans;
    if (text !== this.#text) move(spans, difference(text, this.#text));
  }

  /** Colour and number a stretch, and only that: a browser's work on each key grows with what is painted. */
  paint(from = 0, to = this.#text.length) {
    this.#number(this.#lineAt(from), this.#lineAt(to));
    for (const { highlight, range } of this.#painted.splice(0)) highlight.delete(range);
    for (const [look, spans] of Object.entries(this.#spans)) {
      if (!CSS.highlights.has(look)) CSS.highlights.set(look, new Highlight());
      const highlight = CSS.highlights.get(look);
      for (let index = 0; index < spans.length; index += 2) {
        const start = Math.max(spans[index], from);
        const end = Math.min(spans[index + 1], to);
        if (start >= end) continue;
        const range = this.#staticRange(start, end);
        highlight.add(range);
        this.#painted.push({ highlight, range, start, end });
      }
    }
  }

  /** Return where on the screen the character at `offset` is, or the end of its line. */
  boxAt(offset) {
    const isLineEnd = offset >= this.#text.length || this.#text[offset] === "\n";
    const boxes = this.#boxesOf(offset, isLineEnd ? offset : offset + 1);
    return boxes.at(-1) ?? this.#box.children[this.#lineAt(offset)].getBoundingClientRect();
  }

  /** Return the first offset that is below a height on the screen. */
  offsetBelow(y) {
    return firstPassing(this.#text.length, (offset) => this.boxAt(offset).top > y);
  }

  /** Return the offset of the painted token at a point on the screen, or null. */
  tokenAt(x, y) {
    const isHit = ({ left, right, top, bottom }) => left <= x && x < right && top <= y && y < bottom;
    return this.#painted.find(({ start, end }) => this.#boxesOf(start, end).some(isHit))?.start ?? null;
  }

  #number(first, last) {
    const lines = Array.from({ length: last - first + 1 }, (_, index) => this.#box.children[first + index]);
    for (const line of this.#numbered) if (!lines.includes(line)) delete line.dataset.line;
    for (const [index, { dataset }] of lines.entries()) {
      if (Number(dataset.line) !== first + index + 1) dataset.line = first + index + 1;
    }
    this.#numbered = lines;
  }

  #lineAt(offset) {
    return firstPassing(this.#lineStarts.length, (line) => this.#lineStarts[line] > offset) - 1;
  }

  #pointAt(offset) {
    const line = this.#lineAt(offset);
    return [this.#box.children[line].firstChild, offset - this.#lineStarts[line]];
  }

  /** Unlike a live range, this kind costs nothing when the page changes. */
  #staticRange(start, end) {
    const [[startContainer, startOffset], [endContainer, endOffset]] = [this.#pointAt(start), this.#pointAt(end)];
    return new StaticRange({ startContainer, startOffset, endContainer, endOffset });
  }

  #boxesOf(start, end) {
    ruler.setStart(...this.#pointAt(start));
    ruler.setEnd(...this.#pointAt(end));
    return [...ruler.getClientRects()];
  }
}

const ruler = new Range();

function lineStarts(text) {
  const starts = [0];
  for (let end = text.indexOf("\n"); end !== -1; end = text.indexOf("\n", end + 1)) starts.push(end + 1);
  return starts;
}

/** Move spans past an edit. One that the edit overlaps loses that part, and one that holds it grows or shrinks. */
function move(spansByLook, { start, oldEnd, newEnd }) {
  const shift = newEnd - oldEnd;
  for (const spans of Object.values(spansByLook)) {
    for (let first = 0, last = 1; last < spans.length; first += 2, last += 2) {
      if (spans[first] >= start) spans[first] = Math.max(spans[first], oldEnd) + shift;
      if (spans[last] > start) spans[last] = spans[last] > oldEnd ? spans[last] + shift : start;
    }
  }
}
