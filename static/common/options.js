// A search box over a list of options: arrows move through them, and Enter takes the first.

import { on } from "./dom.js";
import { load } from "./http.js";

const CHOICES = ":is(a, button)";
// For each list, the key action that waits until the matches for the typed text arrive.
const waiting = new WeakMap();

export function search(box, values = {}) {
  const options = box.nextElementSibling;
  options.ariaBusy = "true";
  load("GET", box.dataset.url, { source: box, target: options, values: { q: box.value, ...values } });
}

function whenCurrent(box, action) {
  const options = box.nextElementSibling;
  if (options.ariaBusy !== "true") return action();
  // The last search failed, so ask again.
  if (!box.matches(".htmx-request")) box.dispatchEvent(new Event("input", { bubbles: true }));
  const typed = box.value;
  waiting.set(options, () => box.value === typed && box.checkVisibility() && action());
}

on(document, "htmx:afterSwap", ".options", (options) => {
  const action = waiting.get(options);
  waiting.delete(options);
  options.ariaBusy = "false";
  action?.();
});

export function steer(container, event) {
  const box = container.querySelector("[type=search]");
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const move = () => {
    const stops = [box, ...container.querySelectorAll(`.options ${CHOICES}`)];
    stops.at((stops.indexOf(event.target) + step) % stops.length).focus();
  };
  const takeFirst = () => container.querySelector(`.options ${CHOICES}:not(.muted)`)?.click();
  if (event.isComposing || !(step || (event.key === "Enter" && event.target === box))) return;
  event.preventDefault();
  whenCurrent(box, step ? move : takeFirst);
}
