// The pictures attached to one answer. The server judges and holds them; a field holds their ids.
import { all, pauseBeforeRetry, post } from "./dom.js";

/** @typedef {{ ids: string[], refusals: string[] }} Uploaded */

/** About five minutes' worth, for a connection that is cut. */
const MOST_UPLOAD_TRIES = 300;
/** @type {Promise<Cache | undefined> | undefined} The browser's copies, for a server that restarts. */
let pictureCopies;
/** @type {Promise<unknown>} Pictures go out one at a time, in order. */
let lastUpload = Promise.resolve();

/** Makes pictures last as the standing page's drafts do. A one-time page has no server to come back. */
export function keepPictures() {
  pictureCopies = window.caches?.open("pictures").catch(() => undefined);
}

/** @param {string[]} ids The requests that may still need theirs. */
export async function keepOnlyPictures(ids) {
  const copies = await pictureCopies;
  for (const copy of (await copies?.keys()) ?? []) {
    if (!ids.some((id) => copy.url.includes(`/${id}/`))) copies?.delete(copy);
  }
}

/** Without the page's key, which a new admission changes. @param {string} address A picture's. */
function nameOfCopy(address) {
  return address.replace(/^\/[^/]*/, "");
}

/** @param {string} address @param {BodyInit} picture */
async function keepCopy(address, picture) {
  // With storage full, the server's copy is left.
  await (await pictureCopies)?.put(nameOfCopy(address), new Response(picture)).catch(() => {});
}

export class Tray {
  /** @param {HTMLElement} element */
  constructor(element) {
    this.element = element;
    this.field = all(".pictures", element)[0];
    this.picker = all("[type=file]", element)[0];
  }

  get ids() {
    return this.field.value.split(" ").filter(Boolean);
  }

  /** Whether it holds a picture, or is about to. */
  get isUsed() {
    return this.ids.length > 0 || this.element.matches(".busy");
  }

  expect() {
    this.element.classList.add("busy");
  }

  /** Changes nothing here: by the end, another tray may stand for this answer. @param {File[]} files @param {string} unreachable */
  upload(files, unreachable) {
    const upload = lastUpload.then(async () => {
      /** @type {Uploaded} */
      const uploaded = { ids: [], refusals: [] };
      const { most, tooMany = "" } = this.element.dataset;
      for (const file of files) {
        const isFull = new Set([...this.ids, ...uploaded.ids]).size >= Number(most);
        const { id, refusal } = isFull ? { refusal: tooMany } : await this.#send(file, unreachable);
        if (id) uploaded.ids.push(id);
        else uploaded.refusals.push(refusal ?? "");
      }
      return uploaded;
    });
    lastUpload = upload;
    return upload;
  }

  /** @param {Uploaded} uploaded */
  take({ ids, refusals }) {
    this.field.value = [...new Set([...this.ids, ...ids])].join(" ");
    this.element.classList.remove("busy");
    this.draw();
    this.#refuse(refusals);
    this.element.scrollIntoView({ block: "nearest" });
  }

  /** Leaves the server and this tab each with every picture that either has. */
  async mend() {
    const { address = "", lost = "" } = this.element.dataset;
    for (const id of this.ids) {
      const copy = await (await pictureCopies)?.match(nameOfCopy(`${address}/${id}`));
      const response = await fetch(`${address}/${id}`, { method: copy ? "HEAD" : "GET" });
      if (response.ok) {
        if (!copy) await keepCopy(`${address}/${id}`, await response.blob());
      } else if (copy) {
        await post(address, await copy.blob());
        this.draw();
      } else {
        this.#refuse([lost]);
      }
    }
  }

  /** @param {HTMLElement} button */
  remove(button) {
    const at = all(".attached .detach", this.element).findIndex((each) => each === button);
    this.forget([this.ids[at]]);
    this.field.value = this.ids.toSpliced(at, 1).join(" ");
    this.#refuse([]);
    this.draw();
  }

  /** Deletes the browser's copies. */
  async forget(ids = this.ids) {
    const copies = await pictureCopies;
    for (const id of ids) copies?.delete(nameOfCopy(`${this.element.dataset.address}/${id}`));
  }

  draw() {
    const thumbnail = this.element.querySelector("template")?.content.firstElementChild;
    const items = this.ids.map((id) => {
      const item = /** @type {HTMLElement} */ (thumbnail?.cloneNode(true));
      const address = `${this.element.dataset.address}/${id}`;
      const [link] = all("a", item);
      link.setAttribute("href", address);
      link.append(Object.assign(new Image(), { src: address, alt: "" }));
      return item;
    });
    all(".attached", this.element)[0].replaceChildren(...items);
  }

  /** @param {string[]} refusals */
  #refuse(refusals) {
    all(".refused", this.element)[0].textContent = [...new Set(refusals)].join("\n");
  }

  /** @param {File} file @param {string} unreachable @returns {Promise<{ id?: string, refusal?: string }>} */
  async #send(file, unreachable) {
    const { address, mostBytes } = this.element.dataset;
    // One byte too many is enough to be refused. A folder cannot be read, and a pipe must not be.
    const start = file.slice(0, Number(mostBytes) + 1);
    const bytes = file.size ? await start.arrayBuffer().catch(() => "") : "";
    for (let tries = 0; tries < MOST_UPLOAD_TRIES; tries++) {
      try {
        const response = await post(`${address}?${new URLSearchParams({ name: file.name })}`, bytes);
        const text = await response.text();
        if (!response.ok) return { refusal: text };
        await keepCopy(`${address}/${text}`, bytes);
        return { id: text };
      } catch {
        await pauseBeforeRetry();
      }
    }
    return { refusal: unreachable };
  }
}
