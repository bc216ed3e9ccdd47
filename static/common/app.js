// What every page loads.

import { csrfToken, messageOf } from "./http.js";
import { toast } from "./overlays.js";
import "./fields.js";
import "./forms.js";
import "./keys.js";
import "./pickers.js";
import "./tabs.js";

document.addEventListener("htmx:configRequest", ({ detail }) => {
  detail.headers["X-CSRFToken"] = csrfToken();
});

// A form with errors comes back as HTML under a 4xx status, which htmx would drop.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (
    [403, 404, 409, 422].includes(detail.xhr.status) &&
    detail.xhr.getResponseHeader("Content-Type").includes("html")
  ) {
    Object.assign(detail, { shouldSwap: true, isError: false });
  }
});

for (const failure of ["htmx:responseError", "htmx:sendError", "htmx:timeout"]) {
  document.addEventListener(failure, ({ target, detail: { xhr } }) => {
    const message = messageOf(xhr.status, xhr.getResponseHeader("Content-Type"), xhr.responseText);
    const detail = { message, status: xhr.status };
    // A page may show the failure in a way of its own.
    if (target.dispatchEvent(new CustomEvent("galley:failed", { detail, cancelable: true }))) toast(message, "error");
  });
}

// A secret is shown in the reply to its form, and a reload must not send that form again.
const shownOnce = document.querySelector("[data-reloads-as]");
if (shownOnce) history.replaceState(null, "", shownOnce.dataset.reloadsAs);

document.querySelector("main .fields [aria-invalid=true]")?.focus();
if (!location.hash && document.activeElement === document.body) {
  document.querySelector("main .fields .field > :is(input, textarea):enabled")?.focus();
}
