// Expect…: an expectation of the selected text.

import { byId } from "../common/dom.js";
import { openDialog, toast } from "../common/overlays.js";
import { selectedRange } from "./result.js";
import { urlOf } from "./state.js";
import { work } from "./work.js";

const LONGEST = 1000;

/** Return the names of the templates whose text in the full prompt is in a range. */
function templatesIn(range) {
  const names = new Set();
  let name;
  for (const part of byId("full").children) {
    name = part.dataset.template ?? name;
    if (!range.intersectsNode(part)) continue;
    const inside = range.cloneRange();
    if (!part.contains(range.startContainer)) inside.setStart(part, 0);
    if (!part.contains(range.endContainer)) inside.setEnd(part, part.childNodes.length);
    if (inside.toString()) names.add(name);
  }
  return [...names];
}

byId("expect")?.addEventListener("click", () => {
  const scenario = byId("choice").querySelector(".scenario");
  const range = selectedRange();
  const [template, another] = range ? templatesIn(range) : [];
  const query = new URLSearchParams({ scenario: scenario.dataset.slug, text: range?.toString() ?? "" });
  if (template) query.set("template", template);
  if (scenario.matches(".edited")) query.set("changed", "");
  if (!scenario.dataset.slug) {
    toast("An expectation belongs to a scenario. Save this preview as one first.");
    // Open the menu after this click, which closes every menu.
    setTimeout(() => byId("scenario-name").closest("details").setAttribute("open", ""));
  } else if (another) toast("An expectation is of one template. Select within one message.", "error");
  else if (query.get("text").length > LONGEST) toast("Select at most 1,000 characters.", "error");
  else openDialog(() => `${urlOf("expect/")}?${query}`);
});

// The expectation is tried against the text as it is typed.
byId("dialog").addEventListener("htmx:configRequest", ({ detail }) => {
  if (!detail.path.startsWith(urlOf("expect/"))) return;
  for (const [name, text] of Object.entries(work())) detail.parameters[name] = text.toWellFormed();
});
