// Copying from the preview, and going from a piece of it to its tag.

import { byId, on } from "../common/dom.js";
import { copy } from "../common/overlays.js";
import { select } from "./edits.js";
import { dump, JsonObject, parse } from "./json.js";
import { currentView, locate, notes, onReply } from "./live.js";

const copyButton = byId("copy");

/** Return a prompt's messages from their cards. One with more than a role and a text carries its own JSON. */
function messagesOfCards() {
  return [...byId("preview").children].map(({ dataset: { role, fields }, textContent }) =>
    fields ? parse(fields) : new JsonObject(Object.entries({ role, content: textContent })),
  );
}

function fullPrompt() {
  const found = [];
  for (const part of byId("full").children) {
    if (part.dataset.speaker) found.push({ role: part.dataset.speaker, content: "" });
    else if (found.length) found.at(-1).content += part.textContent;
  }
  return found;
}

/** Return the selected part of the rendered text. The browser's own copy would add line ends around boxes. */
export function selectedRange() {
  const selection = getSelection();
  if (selection.isCollapsed || document.activeElement.matches("input, textarea")) return null;
  const range = selection.getRangeAt(0).cloneRange();
  const rendered = byId(currentView());
  if (!rendered?.matches(".rendered")) return null;
  const [startsInside, endsInside] = [range.startContainer, range.endContainer].map((end) => rendered.contains(end));
  if (!startsInside && !endsInside) return null;
  if (!startsInside) range.setStart(rendered, 0);
  if (!endsInside) range.setEnd(rendered, rendered.childNodes.length);
  return range;
}

document.addEventListener("copy", (event) => {
  const range = selectedRange();
  if (!range) return;
  event.preventDefault();
  event.clipboardData.setData("text/plain", range.toString());
});

copyButton.addEventListener("click", () => {
  if (currentView() === "full") copy(JSON.stringify(fullPrompt(), null, 2));
  else copy(notes().hasMessages ? dump(messagesOfCards()) : byId("preview").textContent);
});

function labelCopyButton() {
  const label = currentView() === "full" || notes().hasMessages ? "Copy as JSON" : "Copy";
  if (copyButton.textContent !== label) copyButton.textContent = label;
  copyButton.hidden = !byId(currentView()).matches(".rendered");
}

byId("views").addEventListener("galley:shown", labelCopyButton);
onReply(labelCopyButton);
labelCopyButton();

on(document, "keydown", ".rendered", (rendered, event) => {
  if (!(event.ctrlKey || event.metaKey) || event.key !== "a") return;
  event.preventDefault();
  getSelection().selectAllChildren(rendered);
});

on(document, "click", ".rendered [data-tag]", (piece, event) => {
  const selecting = !getSelection().isCollapsed && piece.closest(".rendered").contains(getSelection().anchorNode);
  if (selecting || event.target.matches("a") || !byId("marks").checked) return;
  const place = locate(...notes().tags[piece.dataset.tag]);
  if (place) select(...place);
});
