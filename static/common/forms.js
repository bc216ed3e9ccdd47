// A form acts once, however often it is clicked before its reply has come.

// As long as htmx waits. Only some browsers tell a page that its navigation was stopped.
const PATIENCE = 30_000;
const sending = new Map();

function begin(form) {
  const timer = setTimeout(() => end(form), PATIENCE);
  clearTimeout(sending.get(form));
  sending.set(form, timer);
  form.ariaBusy = "true";
}

function end(form) {
  clearTimeout(sending.get(form));
  sending.delete(form);
  form.ariaBusy = null;
}

/** Hold a form that a script sends, or a button outside any form, until `action` has finished. */
export async function whileSending(form, action) {
  begin(form);
  try {
    return await action();
  } finally {
    end(form);
  }
}

/** Keep a field's text for as long as the tab lives, through reloads and other pages, until its form has this event. */
export function keepUnsent(field, key, untilEvent) {
  field.value ||= sessionStorage.getItem(key) ?? "";
  field.addEventListener("input", () => sessionStorage.setItem(key, field.value));
  field.form.addEventListener(untilEvent, () => sessionStorage.removeItem(key));
}

function refuseIf(type, isRepeat) {
  const refuse = (event) => {
    if (!isRepeat(event)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  addEventListener(type, refuse, { capture: true });
}

refuseIf("submit", ({ target }) => sending.has(target));
refuseIf("click", ({ target }) => sending.has(target.closest?.("button")));
// If the reply is quick, the second click of a double click lands on whatever button has taken the first one's place.
refuseIf("click", ({ detail, target }) => detail > 1 && target.closest?.("button"));

addEventListener("submit", ({ target, defaultPrevented }) => {
  if (!defaultPrevented && target.matches("[method=post]")) begin(target);
});

document.addEventListener("htmx:beforeSend", ({ detail: { elt, xhr, requestConfig } }) => {
  if (requestConfig.triggeringEvent?.type !== "submit" || requestConfig.verb !== "post") return;
  const leavesPage = () => xhr.getResponseHeader("HX-Redirect") || xhr.getResponseHeader("HX-Refresh");
  begin(elt);
  xhr.addEventListener("loadend", () => leavesPage() || end(elt));
});

const endAll = () => [...sending.keys()].forEach(end);
addEventListener("pageshow", endAll);
globalThis.navigation?.addEventListener("navigateerror", endAll);
