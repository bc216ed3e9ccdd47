// Toasts, the dialog, and drop-down menus.

import { byId, element, on } from "./dom.js";
import { load } from "./http.js";

const dialog = byId("dialog");
const toasts = byId("toasts");

const fade = (shown) => setTimeout(() => shown.remove(), shown.matches(".error") ? 10_000 : 3500);

export function toast(text, level = "") {
  toasts.replaceChildren(element("p", { className: `toast ${level}` }, text));
  fade(toasts.firstChild);
}

export function copy(text) {
  const fill = (event) => {
    event.preventDefault();
    event.stopImmediatePropagation();
    event.clipboardData.setData("text/plain", text);
  };
  addEventListener("copy", fill, { capture: true });
  // navigator.clipboard is missing on a plain-HTTP address other than localhost.
  toast(document.execCommand("copy") ? "Copied." : "The browser would not copy.");
  removeEventListener("copy", fill, { capture: true });
}

export function showDialog(html) {
  htmx.swap(dialog, html, { swapStyle: "innerHTML" });
}

/** Load a dialog from `url()`, once `isReady` allows. Typing meanwhile calls it off: it would take the keys. */
export async function openDialog(url, isReady = () => true) {
  const watching = new AbortController();
  let isTyping = false;
  const notice = ({ target }) => {
    isTyping ||= target.matches("textarea, input");
  };
  const callOff = (event) => {
    if (!isTyping || dialog.open) return;
    event.preventDefault();
    toast("You went on typing, so the dialog was not opened.");
  };
  for (const type of ["focusin", "input"]) document.addEventListener(type, notice, watching);
  dialog.addEventListener("htmx:beforeSwap", callOff, watching);
  try {
    if (await isReady()) await load("GET", url(), { target: dialog });
  } finally {
    watching.abort();
  }
}

export function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu[open]")) {
    if (!menu.contains(except ?? null)) menu.open = false;
  }
}

for (const shown of toasts.children) fade(shown);

dialog.addEventListener("htmx:afterSwap", () => dialog.open || dialog.showModal());
document.addEventListener("galley:saved", () => dialog.close());
on(dialog, "click", "[data-close]", () => dialog.close());
on(document, "click", "[data-dialog]", (button) => openDialog(() => button.dataset.dialog));

// Enter on a choice would publish.
on(
  dialog,
  "keydown",
  "#proposal :is([type=radio], [type=checkbox])",
  (_, event) => event.key === "Enter" && event.preventDefault(),
);

on(document, "click", "[data-copy]", (button) => {
  copy(byId(button.dataset.copy).textContent);
});

document.addEventListener("click", (event) => closeMenus(event.target));
document.addEventListener("focusin", (event) => closeMenus(event.target));

on(document, "keydown", ".menu[open]", (menu, event) => {
  if (event.key !== "Escape") return;
  menu.open = false;
  menu.querySelector("summary").focus();
});

on(document, "toggle", ".menu[open]", (menu) => {
  const popover = menu.querySelector(".popover");
  popover.style.translate = "";
  const { left, right } = popover.getBoundingClientRect();
  const shift = Math.max(Math.min(0, document.documentElement.clientWidth - 12 - right), 4 - left);
  if (shift) popover.style.translate = `${shift}px`;
  if (!popover.contains(document.activeElement))
    popover.querySelector("input, textarea")?.focus({ preventScroll: true });
});

on(document, "submit", "form[data-confirm]", (form, event) => confirm(form.dataset.confirm) || event.preventDefault());

// Enter in such a box means "use this", not "send the form".
on(document, "keydown", "[data-enter-confirms]", (input, event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  event.preventDefault();
  input.blur();
});

on(document, "click", "#show-menu", (button) => {
  button.ariaExpanded = String(button.ariaExpanded === "false");
});
