// Comments on a line: they show beneath it, and a click on a line's number brings the comment box there.

import { byId, on } from "../common/dom.js";

const form = byId("comment");
let isAtLine = false;

/** Return the version and number of a line in a diff. */
function placeOf(line) {
  const isOld = line.matches(".del, .pair > :first-child");
  return { version: line.closest("[data-new]").dataset[isOld ? "old" : "new"], number: line.dataset.number };
}

/** Return the row of a version's line, from the last diff that has it: that is the one of all the changes. */
function rowOf(version, number) {
  const lines = [...document.querySelectorAll(`#changes [data-new] .line[data-number="${Number(number)}"]`)];
  const line = lines.findLast((each) => placeOf(each).version === version);
  return line?.closest(".pair") ?? line;
}

function putBeneath(row, node) {
  let last = row;
  while (last.nextElementSibling?.matches(".remark")) last = last.nextElementSibling;
  last.after(node);
  row.closest("details")?.setAttribute("open", "");
}

function showRemarks() {
  for (const remark of document.querySelectorAll("#conversation .remark[data-line]")) {
    const row = rowOf(remark.dataset.version, remark.dataset.line);
    if (row) putBeneath(row, remark.cloneNode(true));
  }
}

/** Move the one comment box, so that what has been typed goes with it. */
function moveForm(row) {
  isAtLine = Boolean(row);
  if (row) putBeneath(row, form);
  else byId("comment-home").append(form);
  byId("leave-line").hidden = !row;
}

function startCommenting() {
  const { version, line, text } = form.elements;
  on(document, "click", "#changes [data-new] .line[data-number]", (clicked, event) => {
    const isOnNumber =
      event.clientX - clicked.getBoundingClientRect().left < parseFloat(getComputedStyle(clicked, "::before").width);
    const place = placeOf(clicked);
    if (!isOnNumber || !place.version) return;
    // The earlier revision's version is on the page only in what changed since.
    if (![...version.options].some((option) => option.value === place.version)) {
      version.add(new Option("the earlier version", place.version));
    }
    version.value = place.version;
    line.value = place.number;
    moveForm(clicked.closest(".pair") ?? clicked);
    text.focus();
  });
  on(form, "click", "#leave-line", () => {
    line.value = "";
    moveForm();
    text.focus();
  });
  document.addEventListener("htmx:beforeSwap", ({ detail }) => {
    if (detail.target.id === "changes") byId("comment-home").append(form);
  });
  document.addEventListener("htmx:afterSettle", ({ target }) => {
    if (target.id === "changes" && isAtLine) moveForm(rowOf(version.value, line.value));
  });
  byId("main").classList.add("takes-comments");
}

export function startLines() {
  showRemarks();
  document.addEventListener("htmx:afterSettle", ({ target }) => target.id === "changes" && showRemarks());
  if (form?.elements.line) startCommenting();
}
