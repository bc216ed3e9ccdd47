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
let surveyed;

async function survey() {
  running?.abort();
  if (byId("coverage-panel").hidden) return;
  running = new AbortController();
  const text = source.value;
  progress.hidden = false;
  progress.removeAttribute("value");
  for await (const event of stream(urlOf("coverage/"), choiceAndWork(), running.signal)) {
    if (event.total) {
      progress.value = event.done / event.total;
      continue;
    }
    surveyed = text;
    progress.hidden = true;
    if (event.error) results.replaceChildren(element("p", { className: "notice error" }, event.error));
    else htmx.swap(results, event.html, { swapStyle: "innerHTML" });
    results.classList.remove("outdated");
  }
}

const surveySoon = debounced(900, survey);

function outdate() {
  results.classList.add("outdated");
  surveySoon();
}

byId("views").addEventListener("galley:shown", survey);
byId("choice").addEventListener("galley:chosen", outdate);
source.addEventListener("input", outdate);
onSettingsChange(outdate);

on(results, "click", "[data-case]", ({ dataset }) => {
  showTab(byId("views").firstElementChild);
  choose(dataset.case);
});

on(results, "click", "[data-start]", ({ dataset }) => {
  if (surveyed === source.value)
    select(toUnits(surveyed, Number(dataset.start)), toUnits(surveyed, Number(dataset.end)));
});
