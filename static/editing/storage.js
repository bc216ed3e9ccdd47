// Drafts in the browser. The tab's own storage holds its work across reloads. The shared storage outlives the tab,
// and holds what the server has not confirmed: drafts to keep, and drafts to drop.

// An older release kept drafts without these settings, and this is what its versions have.
const OLDER_SETTINGS = { syntax: "galley", options: "", inputs: "" };

const read = (text) => text && { ...OLDER_SETTINGS, ...JSON.parse(text) };

export class DraftStorage {
  constructor(prefix) {
    this.prefix = prefix;
  }

  get own() {
    return attempt(() => read(sessionStorage.getItem(this.prefix)));
  }

  /** When this tab last went from unsaved work back to a saved version. */
  get settledAt() {
    return Number(attempt(() => sessionStorage.getItem(`${this.prefix}/settled`)));
  }

  get unsent() {
    return this.#shared("");
  }

  get undropped() {
    return this.#shared("/drop");
  }

  #shared(shelf) {
    const names = attempt(() => Object.keys(localStorage)) ?? [];
    return names.filter((name) => name.startsWith(`${this.prefix}${shelf}:`)).map((name) => read(localStorage[name]));
  }

  /** Store a draft as this tab's own and as unsent, and return whether the browser had room for it. */
  keep(draft) {
    const text = JSON.stringify(draft);
    attempt(() => store(sessionStorage, this.prefix, text));
    return attempt(() => store(localStorage, `${this.prefix}:${draft.key}`, text)) ?? false;
  }

  keepApart(draft) {
    attempt(() => store(localStorage, `${this.prefix}:${draft.key}`, JSON.stringify(draft)));
  }

  /** Forget an unsent draft, unless it has been added to. */
  release(draft) {
    forget(`${this.prefix}:${draft.key}`, draft);
  }

  /** Note that the server is to drop a draft, so that it stays gone even if this page closes first. */
  startDropping({ key, typed_at }) {
    this.release({ key, typed_at });
    attempt(() => store(localStorage, `${this.prefix}/drop:${key}`, JSON.stringify({ key, typed_at })));
  }

  finishDropping(draft) {
    forget(`${this.prefix}/drop:${draft.key}`, draft);
  }

  settle(time) {
    attempt(() => sessionStorage.removeItem(this.prefix));
    attempt(() => sessionStorage.setItem(`${this.prefix}/settled`, time));
  }
}

function store(storage, name, text) {
  // Remove the old text first, so that a failed write leaves no older text to win on the next load.
  storage.removeItem(name);
  storage.setItem(name, text);
  return true;
}

function forget(name, { typed_at }) {
  attempt(() => JSON.parse(localStorage.getItem(name))?.typed_at <= typed_at && localStorage.removeItem(name));
}

/** Run a storage call that may throw: storage may be full, or turned off. */
function attempt(action) {
  try {
    return action();
  } catch {
    return null;
  }
}
