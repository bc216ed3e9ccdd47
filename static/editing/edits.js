// Changes to the text that the page makes for the writer.

import { byId } from "../common/dom.js";
import { difference } from "../common/sequences.js";
import { showTab } from "../common/tabs.js";
import { boxAt } from "./mirror.js";
import { toUnits } from "./text.js";

const source = byId("source");

export function select(start, end) {
  showTab(byId("source-tab"));
  source.setSelectionRange(start, end);
  source.focus({ preventScroll: true });
  const view = source.getBoundingClientRect();
  const box = boxAt(start);
  if (box.top < view.top || box.bottom > view.bottom) source.scrollTop += box.top - view.top - view.height / 3;
}

/** Replace a stretch as one step that Ctrl+Z undoes. */
export function replace(start, end, text) {
  if (source.readOnly) return;
  select(start, end);
  if (start === end && !text) return;
  // Only execCommand keeps the undo history. In Chromium, insertText is slow for many lines, and insertHTML is not.
  const escaped = text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  const manyLines = text.split("\n", 50).length === 50;
  const expected = source.value.slice(0, start) + text + source.value.slice(end);
  if (!(manyLines && document.execCommand("insertHTML", false, escaped)))
    document.execCommand("insertText", false, text);
  if (source.value !== expected) {
    source.value = expected;
    source.dispatchEvent(new Event("input", { bubbles: true }));
  }
}

export function replaceAll(text) {
  const old = source.value;
  // Compare by code points, so that the stretch never starts or ends inside an emoji.
  const { start, oldEnd, newEnd } = difference([...old], [...text]);
  replace(toUnits(old, start), toUnits(old, oldEnd), text.slice(toUnits(text, start), toUnits(text, newEnd)));
}
