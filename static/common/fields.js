// Inputs of the request-context forms.

import { debounced, on } from "./dom.js";
import { HighlightedCopy } from "./highlight.js";
import { post } from "./http.js";

/** Highlight and check a field template as it is typed. */
function watch(input) {
  const copy = new HighlightedCopy(input.previousElementSibling);
  const report = input.closest(".field").querySelector("[role=status]");
  const check = debounced(80, async () => {
    const text = input.value;
    const { ok, html } = await post(input.dataset.check, { text });
    if (!ok || text !== input.value) return;
    const [spans, found] = new DOMParser().parseFromString(html, "text/html").body.children;
    copy.colour(JSON.parse(spans.textContent), text);
    copy.paint();
    report.replaceChildren(...found.childNodes);
  });
  const follow = () => {
    copy.show(input.value);
    copy.paint();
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
