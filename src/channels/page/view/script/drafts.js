// The browser's copy of what has been entered. The server has one too, but may be cut off or restarted.
//
// Every change gives a draft a later `editedAt`, and the latest wins: here, in other tabs and on the server.

/** @typedef {import("./question.js").Question} Drafted */
/** @typedef {{ at: number, draft: import("./question.js").Draft, editedAt: number, savedBy?: string }} Copy */

const DRAFT_PREFIX = "draft-";

export class Drafts {
  /** @type {BroadcastChannel | undefined} */
  #tabs;

  /** @param {string | undefined} key Names the request. Without one, nothing is kept. @param {boolean} outlivesTab */
  constructor(key, outlivesTab) {
    this.key = key;
    this.outlivesTab = outlivesTab;
    if (key) this.#tabs = new BroadcastChannel(DRAFT_PREFIX + key);
  }

  /** @param {(copy: Copy) => void} hear Gets each change in another tab. @param {AbortSignal} signal */
  follow(hear, signal) {
    this.#tabs?.addEventListener("message", ({ data }) => hear(data), { signal });
  }

  /** @param {Drafted} question */
  keep(question) {
    const { at, draft, editedAt, savedBy } = question;
    const copy = { at, draft, editedAt, savedBy };
    this.#tabs?.postMessage(copy);
    this.#use(question, (storage, name) => storage.setItem(name, JSON.stringify(copy)));
  }

  /** @param {Drafted} question @returns {Copy | undefined} */
  find(question) {
    return this.#use(question, (storage, name) => JSON.parse(storage.getItem(name) ?? "null")) ?? undefined;
  }

  /** @param {Drafted} question */
  forget(question) {
    question.tray?.forget();
    this.#use(question, (storage, name) => storage.removeItem(name));
  }

  /** @template T @param {Drafted} question @param {(storage: Storage, name: string) => T} work */
  #use(question, work) {
    if (!this.key) return undefined;
    try {
      return work(this.outlivesTab ? localStorage : sessionStorage, `${DRAFT_PREFIX}${this.key}-${question.at}`);
    } catch {
      // Storage is switched off or full, which leaves the server's copy.
      return undefined;
    }
  }
}

/** Clears the lasting drafts of requests that ended out of sight. @param {string[]} keys Those that are left. */
export function keepOnlyDrafts(keys) {
  try {
    for (const name of Object.keys(localStorage)) {
      if (name.startsWith(DRAFT_PREFIX) && !keys.includes(name.split("-")[1])) localStorage.removeItem(name);
    }
  } catch {
    // Storage is switched off, and so holds none.
  }
}
