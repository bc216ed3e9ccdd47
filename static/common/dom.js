export const byId = (id) => document.getElementById(id);

/** Create an element. Strings among its children are text, never markup. */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Handle events on whatever matches `selector` inside `root`, now or later. */
export function on(root, type, selector, handle) {
  const listener = (event) => {
    const match = event.target.closest?.(selector);
    if (match) handle(match, event);
  };
  // "toggle" does not bubble.
  root.addEventListener(type, listener, { capture: type === "toggle" });
}

export function debounced(milliseconds, action) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, milliseconds);
  };
}
