// The Run tab. Nothing goes to a model but by the Run button.

import { byId, element, on } from "../common/dom.js";
import { whileSending } from "../common/forms.js";
import { load, stream } from "../common/http.js";
import { urlOf } from "./state.js";
import { choiceAndWork } from "./work.js";

const panel = byId("run");
let running;

async function answer(title, fields, signal) {
  const text = element("div", { className: "code whole" });
  const status = element("p", { className: "muted", role: "status" }, "Waiting for the model…");
  byId("answers").append(
    element("section", { className: "stack", ariaLabel: title }, element("h2", {}, title), text, status),
  );
  const started = performance.now();
  const end = {};
  for await (const event of stream(urlOf("run/"), fields, signal)) {
    if (event.text) text.append(event.text);
    if (event.text && !end.text) status.textContent = "Answering…";
    Object.assign(end, event);
  }
  if (end.error) status.before(element("p", { className: "notice error" }, end.error));
  const { prompt_tokens: sent, completion_tokens: received } = end.usage ?? {};
  const facts = [
    signal.aborted && "Stopped",
    `${end.seconds ?? ((performance.now() - started) / 1000).toFixed(1)} s`,
    end.usage && `${sent} tokens in, ${received} out`,
    { length: "cut off at the token limit", content_filter: "stopped by the provider's content filter" }[end.finish],
  ];
  status.textContent = facts.filter(Boolean).join(" · ");
}

async function run(form) {
  running = new AbortController();
  const fields = { ...choiceAndWork(), model: form.model.value };
  [form.start.hidden, form.stop.hidden] = [true, false];
  form.stop.focus();
  byId("answers").replaceChildren();
  await Promise.all([
    answer("Your text", fields, running.signal),
    form.beside.checked && answer("Production", { ...fields, production: "on" }, running.signal),
  ]);
  const hadFocus = document.activeElement === form.stop;
  [form.start.hidden, form.stop.hidden] = [false, true];
  if (hadFocus) form.start.focus();
}

on(panel, "submit", "#run-form", (form, event) => {
  event.preventDefault();
  whileSending(form, () => run(form));
});

on(panel, "click", "[name=stop]", () => running.abort());

byId("run-tab").addEventListener("galley:shown", () => {
  if (byId("run-form")) return;
  load("POST", urlOf("run/panel/"), {
    source: panel,
    target: panel,
    values: Object.fromEntries(new FormData(byId("choice"))),
  });
});
