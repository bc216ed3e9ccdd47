// The server says what may be typed at the caret; this list narrows that down as the word grows.

import { byId, element, on } from "../common/dom.js";
import { post } from "../common/http.js";
import { replace } from "./edits.js";
import { float } from "./mirror.js";
import { urlOf } from "./state.js";
import { toCodePoints, toUnits } from "./text.js";
import { choiceAndWork } from "./work.js";

const MOST_SHOWN = 100;
const WORD = /^[\p{L}\p{N}_$-]*/u;
const REST_OF_PATH = /^[\p{L}\p{N}_$]*(?:[.-][\p{L}\p{N}_]+)*\(?/u;
const source = byId("source");
const box = byId("completion");
const list = byId("suggestions");

// The last request: the text before the caret when it was sent, and its reply once that has come.
let asked = null;
let shown = [];
let active = 0;
let accepting = false;

const beforeCaret = () => source.value.slice(0, source.selectionStart);
/** Return the rest of the name that the caret is in. After an unclosed tag, what follows is just text. */
const restOfName = () => (asked.reply.closer ? "" : source.value.slice(source.selectionStart).match(REST_OF_PATH)[0]);

/** Tell whether the caret is still in the word that was asked about. */
function stillApplies() {
  const before = beforeCaret();
  if (!asked || !before.startsWith(asked.before) || source.selectionStart !== source.selectionEnd) return false;
  const typed = before.slice(asked.before.length);
  return typed.match(WORD)[0] === typed;
}

/** Guess cheaply whether the caret is in a tag, to spare requests in plain text. The server decides. */
export function mayBeInTag() {
  const near = beforeCaret().slice(-2000);
  const last = (...marks) => Math.max(...marks.map((mark) => near.lastIndexOf(mark)));
  return last("{{", "{%") > last("}}", "%}");
}

async function ask() {
  close();
  const request = { before: beforeCaret() };
  asked = request;
  const text = source.value;
  const fields = { ...choiceAndWork(), caret: toCodePoints(text, request.before.length) };
  const { data } = await post(urlOf("completions/"), fields);
  if (asked !== request || !data?.suggestions.length) return;
  request.reply = { ...data, start: toUnits(text, data.start) };
  if (stillApplies()) narrow();
}

function narrow() {
  if (!asked.reply) return;
  const typed = beforeCaret().slice(asked.reply.start);
  const place = ({ name }) => name.toLowerCase().indexOf(typed.toLowerCase());
  const rest = restOfName();
  const isExact = ({ name }) => (rest ? name.endsWith(rest) : name === typed);
  const rank = (suggestion) => (isExact(suggestion) ? 0 : 2) + (place(suggestion) === 0 ? 0 : 1);
  const matches = asked.reply.suggestions.filter((suggestion) => place(suggestion) !== -1);
  shown = matches.sort((a, b) => rank(a) - rank(b)).slice(0, MOST_SHOWN);
  if (!shown.length) return hide();
  list.replaceChildren(...shown.map((suggestion, index) => row(suggestion, index, place(suggestion), typed.length)));
  box.hidden = false;
  activate(0);
  float(box, asked.reply.start);
}

function row({ name, value }, index, start, length) {
  const matched = element("b", {}, name.slice(start, start + length));
  const label = element("code", {}, name.slice(0, start), matched, name.slice(start + length));
  return element("div", { role: "option", id: `suggestion-${index}` }, label, element("span", {}, value));
}

function activate(index) {
  list.children[active]?.setAttribute("aria-selected", "false");
  active = (index + shown.length) % shown.length;
  const option = list.children[active];
  option.setAttribute("aria-selected", "true");
  option.scrollIntoView({ block: "nearest" });
  source.setAttribute("aria-activedescendant", option.id);
  box.querySelector("p").textContent = shown[active].description;
}

function accept(index) {
  const { name, ends_tag: endsTag } = shown[index];
  const { start, closer } = asked.reply;
  // A bracket that follows is replaced only by a suggestion that brings its own.
  const end = source.selectionStart + (name.endsWith("(") ? restOfName() : restOfName().replace("(", "")).length;
  const padding = /[{%|]/.test(source.value[start - 1]) ? " " : "";
  const rest = endsTag ? closer : /\w$/.test(name) && source.value[end] !== " " ? " " : "";
  close();
  accepting = endsTag;
  replace(start, end, padding + name + rest);
  accepting = false;
}

function hide() {
  box.hidden = true;
  source.removeAttribute("aria-activedescendant");
}

function close() {
  asked = null;
  hide();
}

source.addEventListener("input", (event) => {
  const typing = event.inputType === "insertText" || (asked && event.inputType === "deleteContentBackward");
  if (!typing || accepting || event.isComposing || !mayBeInTag()) close();
  else if (stillApplies()) narrow();
  else ask();
});

const KEYS = {
  ArrowDown: () => activate(active + 1),
  ArrowUp: () => activate(active - 1),
  Enter: () => accept(active),
  Tab: () => accept(active),
  Escape: close,
};

source.addEventListener("keydown", (event) => {
  // Safari ends an IME composition before its Enter arrives, so only key code 229 marks that Enter.
  if (event.isComposing || event.keyCode === 229) return;
  const action = event.ctrlKey && event.key === " " ? ask : !box.hidden && !event.shiftKey && KEYS[event.key];
  if (!action) return;
  event.preventDefault();
  action();
});

// On mousedown, so that the textarea keeps the focus.
box.addEventListener("mousedown", (event) => event.preventDefault());
on(list, "click", "[role=option]", (option) => accept([...list.children].indexOf(option)));
source.addEventListener("blur", close);
source.addEventListener("compositionstart", close);
source.addEventListener("scroll", () => box.hidden || float(box, asked.reply.start));
document.addEventListener("selectionchange", () => stillApplies() || close());
