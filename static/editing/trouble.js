// The banner for a failure that lasts. Each part of the page reports its own, and clears it when it works again.

import { byId, element } from "../common/dom.js";
import { UNREACHABLE } from "../common/http.js";

const banner = byId("trouble");
const troubles = new Map();

export function report(part, failure) {
  if (failure) troubles.set(part, failure);
  else troubles.delete(part);
  const shown = troubles.get("save") ?? [...troubles.values()][0];
  banner.hidden = !shown;
  if (!shown) return;
  banner.replaceChildren(`${troubles.has("save") ? "Not saved. " : ""}${shown.message} Your text is still here.`);
  if (shown.status === 401) {
    banner.append(" ", element("a", { href: location.href, target: "_blank" }, "Sign in again in a new tab"));
  }
}

/** Note that Galley has answered. The other parts try again by themselves, but only the writer saves. */
export function reached() {
  const failure = troubles.get("save");
  if (failure?.message === UNREACHABLE) report("save", { message: "Galley is back, so save again." });
  if (failure?.status === 401) report("save", { message: "You are signed in now, so save again." });
}
