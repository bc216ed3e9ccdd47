// The keys of every page: Ctrl+K searches the whole team, and ? lists the shortcuts.

import { byId, on } from "./dom.js";
import { search, steer } from "./options.js";
import { showDialog } from "./overlays.js";

document.addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "k" || byId("dialog").open) return;
  event.preventDefault();
  openFinder();
});

// It is in the page already, so that the very next letter goes into its box.
const openFinder = () => byId("finder") && showDialog(byId("finder").innerHTML);
on(document, "click", "#open-finder", openFinder);

on(document, "input", ".finder input", (box) => search(box));
on(document, "keydown", ".finder", steer);

document.addEventListener("keydown", ({ key, target }) => {
  const isTyping = target.matches("input, textarea, select");
  if (key === "?" && !isTyping && !byId("dialog").open && byId("shortcuts")) showDialog(byId("shortcuts").innerHTML);
});
