// Who else has this template open, and whether a newer version has arrived.

import { byId } from "../common/dom.js";
import { post } from "../common/http.js";
import { current } from "./draft.js";
import { urlOf } from "./state.js";

const POLL_MILLISECONDS = 5000;

async function poll() {
  if (document.hidden) return;
  const { data } = await post(urlOf("presence/"), {});
  if (!data) return;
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
