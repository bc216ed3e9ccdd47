import { byId } from "../common/dom.js";

export const state = JSON.parse(byId("state").textContent);

/** Return an action's URL. It holds the template's id, so an open page survives a rename. */
export const urlOf = (action) => state.url + action;
