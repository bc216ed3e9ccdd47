// JSON that survives an edit. The browser's parser would reorder numeric keys, round long numbers, and make 1.0 a 1.

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[[\]{}]|[^\s[\]{},:"]+/g;

export class JsonObject {
  constructor(pairs = []) {
    this.pairs = pairs;
  }

  get keys() {
    return this.pairs.map(([key]) => key);
  }

  get(key) {
    return this.pairs.find(([each]) => each === key)?.[1];
  }

  /** Set a key in its place, or remove it if the value is undefined. */
  set(key, value) {
    const place = this.keys.indexOf(key);
    this.pairs.splice(place === -1 ? this.pairs.length : place, 1, ...(value === undefined ? [] : [[key, value]]));
  }
}

class JsonNumber {
  constructor(text) {
    this.text = text;
  }
}

/** Return the value of a text, or undefined if it is not JSON. */
export function parse(text) {
  try {
    JSON.parse(text);
    return read(text.match(TOKEN).reverse());
  } catch {
    return undefined;
  }
}

function read(tokens) {
  const token = tokens.pop();
  if (token !== "[" && token !== "{") return /^[-\d]/.test(token) ? new JsonNumber(token) : JSON.parse(token);
  const items = [];
  while (!["]", "}"].includes(tokens.at(-1))) items.push(token === "[" ? read(tokens) : [read(tokens), read(tokens)]);
  tokens.pop();
  return token === "[" ? items : new JsonObject(items);
}

/** Return a value as the server writes JSON. With `indent` null, it is all on one line. */
export function dump(value, indent = "\n") {
  const inner = indent && `${indent}  `;
  const within = (open, parts, close) =>
    indent && parts.length ? open + inner + parts.join(`,${inner}`) + indent + close : open + parts.join(", ") + close;
  const item = (each) => dump(each, inner);
  if (value instanceof JsonObject)
    return within(
      "{",
      value.pairs.map((pair) => pair.map(item).join(": ")),
      "}",
    );
  if (Array.isArray(value)) return within("[", value.map(item), "]");
  return value instanceof JsonNumber ? value.text : JSON.stringify(value);
}

/** Return what a field's text stands for. What is not JSON yet stays text, so the server can say what is wrong. */
export function typedValue(text, type) {
  const value = type === "string" ? undefined : parse(text);
  const isText = Array.isArray(type) && type.includes("string") && !typesOf(value).some((each) => type.includes(each));
  return value === undefined || isText ? text : value;
}

function typesOf(value) {
  if (value instanceof JsonNumber) return ["number", "integer"];
  return [value === null ? "null" : Array.isArray(value) ? "array" : typeof value];
}

/** Return the text from which `typedValue` gives this value back. */
export function asTyped(value, type) {
  if (value === undefined) return "";
  return typedValue(value, type) === value && typeof value === "string" ? value : dump(value, null);
}
