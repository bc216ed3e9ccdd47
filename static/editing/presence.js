// Who else has this template open, what has changed in the team, and whether the page's draft is still stored.

import { byId } from "../common/dom.js";
import { post } from "../common/http.js";
import { current, keepAgain, keptMark } from "./draft.js";
import { state, urlOf } from "./state.js";
import { reached } from "./trouble.js";

const POLL_MILLISECONDS = 5000;
let { revision } = state;

async function poll() {
  if (document.hidden) return;
  const kept = keptMark();
  const { data } = await post(urlOf("presence/"), { key: current().key });
  if (!data?.has_draft && kept && kept === keptMark()) keepAgain();
  if (!data) return;
  reached();
  if (revision !== data.revision) {
    revision = data.revision;
    htmx.swap("#labels", data.labels, { swapStyle: "innerHTML" });
    document.dispatchEvent(new Event("galley:outdated"));
  }
  const { others, latest } = data;
  byId("others").hidden = !others.length;
  say(byId("others"), `Also here: ${others.join(", ")}`);
  byId("newer").hidden = !latest || latest.number <= current().base_version;
  if (latest) say(byId("newer").firstElementChild, `${latest.author} has saved a newer version, v${latest.number}.`);
}

/** Set a status only if it changed, since a screen reader reads a status out each time it is set. */
function say(status, text) {
  if (status.textContent !== text) status.textContent = text;
}

export function watchOthers() {
  poll();
  setInterval(poll, POLL_MILLISECONDS);
  document.addEventListener("visibilitychange", poll);
}
