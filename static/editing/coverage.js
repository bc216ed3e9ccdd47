// The Coverage tab runs while it is open, after a pause in the typing.

import { byId, debounced, element, on } from "../common/dom.js";
import { stream } from "../common/http.js";
import { showTab } from "../common/tabs.js";
import { choose } from "./choice.js";
import { select } from "./edits.js";
import { urlOf } from "./state.js";
import { toUnits } from "./text.js";
import { choiceAndWork, onSettingsChange } from "./work.js";

const source = byId("source");
const results = byId("coverage");
const progress = byId("coverage-progress");
let running;
let listing;
// The request that the results on the page answer.
let surveyed;

/** Run coverage, and show its reply in `target`. Return whether it has a result. */
async function ask(fields, target, signal) {
  progress.hidden = false;
  progress.removeAttribute("value");
  for await (const event of stream(urlOf("coverage/"), fields, signal)) {
    if (event.total) {
      progress.value = event.done / event.total;
      continue;
    }
    progress.hidden = true;
    if (event.error) target.replaceChildren(element("p", { className: "notice error" }, event.error));
    else htmx.swap(target, event.html, { swapStyle: "innerHTML" });
    if (event.error && target === results) surveyAgain();
    return !event.error;
  }
  return false;
}

async function survey() {
  running?.abort();
  if (byId("coverage-panel").hidden) return;
  running = new AbortController();
  const { signal } = running;
  const fields = choiceAndWork();
  if (await ask(fields, results, signal)) surveyed = fields;
  if (!signal.aborted) results.classList.remove("outdated");
}

/** Show one page of the cases behind a count. Only one list is open at a time, which keeps the page small. */
async function listCases(cases, start) {
  listing?.abort();
  listing = new AbortController();
  for (const other of results.querySelectorAll(".cases")) {
    if (other === cases) continue;
    other.open = false;
    other.lastElementChild.replaceChildren();
  }
  if (await ask({ ...surveyed, ...cases.dataset, start }, cases.lastElementChild, listing.signal))
    cases.firstElementChild.focus();
}

const surveySoon = debounced(900, survey);
const surveyAgain = debounced(5000, survey);

function outdate() {
  results.classList.add("outdated");
  surveySoon();
}

byId("views").addEventListener("galley:shown", survey);
byId("choice").addEventListener("galley:chosen", outdate);
document.addEventListener("galley:outdated", outdate);
source.addEventListener("input", outdate);
onSettingsChange(outdate);

on(results, "click", "[data-case]", ({ dataset }) => {
  showTab(byId("views").firstElementChild);
  choose(dataset.case);
});

on(results, "click", "[data-start]", ({ dataset }) => {
  const text = source.value;
  if (surveyed.source === text) select(toUnits(text, Number(dataset.start)), toUnits(text, Number(dataset.end)));
});

on(results, "toggle", ".cases[open]", (cases) => listCases(cases, 0));
on(results, "click", "[data-page]", (button) => listCases(button.closest(".cases"), button.dataset.page));
