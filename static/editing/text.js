// Arithmetic on text. The server counts code points, and the browser UTF-16 units.

/** Return the one stretch in which two sequences differ: where it starts, and where it ends in each. */
export function difference(before, after, same = (a, b) => a === b) {
  let start = 0;
  let oldEnd = before.length;
  let newEnd = after.length;
  while (start < oldEnd && start < newEnd && same(before[start], after[start])) start++;
  while (start < oldEnd && start < newEnd && same(before[oldEnd - 1], after[newEnd - 1])) {
    oldEnd--;
    newEnd--;
  }
  return { start, oldEnd, newEnd };
}

const WIDE = /[\u{10000}-\u{10ffff}]/gu;

export function toCodePoints(text, units) {
  return units - (text.slice(0, units).match(WIDE)?.length ?? 0);
}

export function toUnits(text, codePoints) {
  let units = codePoints;
  for (const wide of text.matchAll(WIDE)) {
    if (wide.index >= units) break;
    units++;
  }
  return units;
}

/** Return the line of an offset, from 0, and the offset at which that line starts. */
export function lineAt(text, offset) {
  let line = 0;
  let start = 0;
  for (let end = text.indexOf("\n"); end !== -1 && end < offset; end = text.indexOf("\n", start)) {
    line++;
    start = end + 1;
  }
  return { line, start };
}
