// An htmx swap that leaves unchanged children alone, so that scrolling, selections and half-made clicks survive.

import { difference } from "../common/sequences.js";

function patch(container, fresh) {
  const before = [...container.childNodes];
  const after = [...fresh.childNodes];
  const { start, oldEnd, newEnd } = difference(before, after, (a, b) => a.isEqualNode(b));
  const paired = Math.min(oldEnd, newEnd);
  for (let index = start; index < paired; index++) update(before[index], after[index]);
  for (const gone of before.slice(paired, oldEnd)) gone.remove();
  const added = new DocumentFragment();
  for (const node of after.slice(paired, newEnd)) added.append(node);
  container.insertBefore(added, before[oldEnd] ?? null);
}

function update(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  // Patch an element rather than replace it, so that it keeps its measured size while out of view.
  if (old.cloneNode().isEqualNode(fresh.cloneNode())) patch(old, fresh);
  else old.replaceWith(fresh);
}

htmx.defineExtension("patch", {
  // This writes a space as "+". htmx would write "%20", which the server takes far longer to read.
  encodeParameters: (_, fields) => new URLSearchParams([...fields]),
  handleSwap(style, target, fresh) {
    if (style === "patch") patch(target, fresh);
    return style === "patch";
  },
});
