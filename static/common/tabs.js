// A tab shows the panel that it controls, and fires "galley:shown".

import { byId, on } from "./dom.js";

export function showTab(tab) {
  if (tab.ariaSelected === "true") return;
  for (const other of tab.parentElement.children) {
    other.ariaSelected = String(other === tab);
    other.tabIndex = other === tab ? 0 : -1;
    byId(other.getAttribute("aria-controls")).hidden = other !== tab;
  }
  tab.dispatchEvent(new Event("galley:shown", { bubbles: true }));
}

on(document, "click", "[role=tab]", showTab);

on(document, "keydown", "[role=tab]", (tab, event) => {
  const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
  if (!step) return;
  const tabs = [...tab.parentElement.children];
  const next = tabs.at((tabs.indexOf(tab) + step) % tabs.length);
  next.focus();
  showTab(next);
});
