import { byId } from "../common/dom.js";
import { keepUnsent } from "../common/forms.js";
import { startLines } from "./lines.js";

const form = byId("comment");

startLines();
if (form) keepUnsent(form.elements.text, `galley:comment:${form.dataset.key}`, "submit");
