// The inputs' JSON Schema as a list of inputs. Whatever else it holds is written back untouched.

import { dump, JsonObject, parse } from "./json.js";
import { state } from "./state.js";

const SHOWN = ["type", "description", "examples", "example", "default"];

class Input {
  constructor(name, schema, isRequired) {
    Object.assign(this, { name, schema, isRequired });
  }

  /** Return a keyword's value. JSON Schema allows `true` in place of an object, which has none. */
  get(keyword) {
    if (!(this.schema instanceof JsonObject)) return undefined;
    const examples = keyword === "example" && this.schema.get("examples");
    return Array.isArray(examples) && examples.length ? examples[0] : this.schema.get(keyword);
  }

  /** Set a keyword, or remove it if the value is undefined. A new example replaces only the first of several. */
  set(keyword, value) {
    if (!(this.schema instanceof JsonObject)) this.schema = new JsonObject();
    const listed = Array.isArray(this.get("examples")) ? this.get("examples") : [];
    if (keyword !== "example" || (!listed.length && this.schema.keys.includes("example"))) {
      this.schema.set(keyword, value);
      return;
    }
    const examples = [...(value === undefined ? [] : [value]), ...listed.slice(1)];
    this.schema.set("examples", examples.length ? examples : undefined);
  }

  get keywords() {
    return this.schema instanceof JsonObject ? this.schema.keys : [];
  }

  /** The keywords that the table has no field for. */
  get others() {
    return this.keywords.filter((keyword) => !SHOWN.includes(keyword));
  }
}

export class Schema {
  /** Return the schema in a text, or null if no table could show it. */
  static read(text) {
    const root = text.trim() ? parse(text) : new JsonObject();
    if (!(root instanceof JsonObject)) return null;
    const [properties, required] = [root.get("properties") ?? new JsonObject(), root.get("required") ?? []];
    return properties instanceof JsonObject && Array.isArray(required) ? new Schema(root, properties, required) : null;
  }

  constructor(root, properties, required) {
    this.root = root;
    this.required = required;
    this.inputs = properties.pairs.map(([name, schema]) => new Input(name, schema, required.includes(name)));
  }

  find(name) {
    return this.inputs.find((input) => input.name === name);
  }

  add(name) {
    const input = new Input(name, new JsonObject(), false);
    this.inputs.push(input);
    return input;
  }

  remove(isGone) {
    this.inputs = this.inputs.filter((input) => !isGone(input));
  }

  /** Return it as JSON. If it is back to what is saved, that is the saved text, with its formatting. */
  get text() {
    const written = this.written();
    return written === Schema.read(state.saved.inputs)?.written() ? state.saved.inputs : written;
  }

  written() {
    const filled = this.inputs.filter(({ name, keywords }) => name || keywords.length);
    const names = filled.filter((input) => input.isRequired).map((input) => input.name);
    const required = [...new Set([...this.required.filter((name) => names.includes(name)), ...names])];
    if (!filled.length && this.root.keys.every((key) => ["type", "properties", "required"].includes(key))) return "";
    if (!this.root.keys.length) this.root.set("type", "object");
    this.root.set("properties", new JsonObject(filled.map(({ name, schema }) => [name, schema])));
    this.root.set("required", required.length ? required : undefined);
    return dump(this.root);
  }
}
