// Inputs of the request-context forms.

import { debounced, element, on } from "./dom.js";
import { post } from "./http.js";

/** Highlight and check a field template as it is typed. */
function watch(input) {
  const copy = input.previousElementSibling;
  const report = input.closest(".field").querySelector("[role=status]");
  const check = debounced(80, async () => {
    const text = input.value;
    const { ok, html } = await post(input.dataset.check, { text });
    if (!ok || text !== input.value) return;
    const [lines, found] = new DOMParser().parseFromString(html, "text/html").body.children;
    copy.replaceChildren(...lines.childNodes);
    report.replaceChildren(...found.childNodes);
  });
  const follow = () => {
    const lines = input.value.split("\n");
    const kept = (line, index) => copy.children[index]?.textContent === line && copy.children[index];
    copy.replaceChildren(...lines.map((line, index) => kept(line, index) || element("div", {}, line)));
    check();
  };
  input.addEventListener("input", follow);
  follow();
}

htmx.onLoad((root) => {
  for (const input of root.querySelectorAll("[data-check]")) watch(input);
});

// A header whose name looks like a credential starts as secret.
on(document, "input", "[data-secret-if]", (name) => {
  const secret = name.form.elements.secret;
  if (!secret.dataset.chosen) secret.checked = new RegExp(name.dataset.secretIf, "i").test(name.value);
});
on(document, "change", "[name=secret]", (secret) => {
  secret.dataset.chosen = "yes";
});
