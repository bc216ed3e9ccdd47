// Drafts in the browser. The tab's own storage holds its text across reloads; the shared storage holds what the
// server has not confirmed, which outlives the tab.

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

  get unsent() {
    const names = attempt(() => Object.keys(localStorage)) ?? [];
    return names.filter((name) => name.startsWith(`${this.prefix}:`)).map((name) => read(localStorage[name]));
  }

  /** Store a draft, and return whether the browser had room for it. */
  keep(draft) {
    const text = JSON.stringify(draft);
    const store = (storage, name) => {
      // Remove the old text first, so that a failed write leaves no older text to win on the next load.
      storage.removeItem(name);
      storage.setItem(name, text);
      return true;
    };
    attempt(() => store(sessionStorage, this.prefix));
    return attempt(() => store(localStorage, `${this.prefix}:${draft.key}`)) ?? false;
  }

  /** Forget a draft in the shared storage, unless it has been added to. */
  release({ key, typed_at }) {
    const name = `${this.prefix}:${key}`;
    attempt(() => JSON.parse(localStorage.getItem(name))?.typed_at <= typed_at && localStorage.removeItem(name));
  }

  forgetOwn() {
    attempt(() => sessionStorage.removeItem(this.prefix));
  }
}

/** Run a storage call that may throw: storage may be full, or turned off. */
function attempt(action) {
  try {
    return action();
  } catch {
    return null;
  }
}
