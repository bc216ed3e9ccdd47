// Arithmetic on text. The server counts code points, and the browser UTF-16 units.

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
