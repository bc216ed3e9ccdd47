import { byId } from "../common/dom.js";
import { startLines } from "./lines.js";

/** Keep a comment that has not been sent for as long as the tab lives, through reloads and other pages. */
function keepUnsent(form) {
  const key = `galley:comment:${form.dataset.key}`;
  form.elements.text.value ||= sessionStorage.getItem(key) ?? "";
  form.addEventListener("input", () => sessionStorage.setItem(key, form.elements.text.value));
  form.addEventListener("submit", () => sessionStorage.removeItem(key));
}

startLines();
if (byId("comment")) keepUnsent(byId("comment"));
