import { byId } from "../common/dom.js";

export const state = JSON.parse(byId("state").textContent);

/** By the template's id, so that a page left open follows its template through a change of name. */
export const urlOf = (action) => state.url + action;
