// The standing page: which question is on show, as questions come and go.
//
// One that arrives opens only when nothing is on show. One that ends elsewhere stays for a while,
// since keys may still be meant for it, and for good if it holds the person's words.
import { Admission } from "../admission.js";
import { all, first, post, targetOf, writeSentence } from "../dom.js";
import { keepOnlyDrafts } from "../drafts.js";
import { holdDrops } from "../events.js";
import { keepOnlyPictures, keepPictures } from "../tray.js";
import { Alerts } from "./alerts.js";
import { follow } from "./feed.js";
import { List } from "./list.js";
import { Stage, isPastPlace } from "./stage.js";

const NEWS_MS = 3000;
const NEWS_MS_PER_CHARACTER = 80;

/** @param {string} name */
function isCorrection(name) {
  return /^correct\.[0-9a-f]+$/.test(name);
}

class Inbox {
  settings = all("#script", document)[0].dataset;
  address = this.settings.address ?? "";
  list = new List();
  stage = new Stage(this.address, () => this.#settle(), (words) => this.#tell(words));
  admission = new Admission(this.settings, () => this.#settle());
  alerts = new Alerts(() => this.#tell(this.settings.blocked));
  /** @type {Set<string>} Seen to end here, though the list may not say so yet. */
  #ended = new Set();
  #loading = Promise.resolve();
  #hasHeard = false;
  #isOnline = false;
  /** @type {Record<string, ReturnType<typeof setTimeout>>} */
  #timers = {};

  start() {
    // The address that was loaded may be a pass, which works only once.
    const { linked } = this.settings;
    history.replaceState(null, "", this.address + (linked ? `#${linked}` : location.hash));
    addEventListener("popstate", () => this.#showPlace() || this.#goOn());
    this.list.element.addEventListener("click", (event) => {
      const id = targetOf(event).closest("li")?.dataset.id;
      if (!id || event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      if (id === this.stage.name) this.stage.form?.questionFor(null)?.focus();
      else this.#visit(id);
    });
    all("#history", document)[0].onclick = () => {
      if (this.stage.isPast) this.#goOn();
      else this.#visit("history");
    };
    all("#dismiss", document)[0].onclick = () => {
      post(`${this.address}/${this.stage.name}/dismiss`).catch(() => {});
      this.#goOn();
    };
    follow(this.address, (heard, isFirstHand) => this.#hear(heard, isFirstHand));
  }

  /** @param {import("./feed.js").Heard | null} heard @param {boolean} isFirstHand Only that tab makes a noise. */
  #hear(heard, isFirstHand) {
    const [wasOnline, hadHeard] = [this.#isOnline, this.#hasHeard];
    this.#isOnline = heard !== null;
    all("#offline", document)[0].hidden = this.#isOnline;
    document.body.classList.toggle("offline", !this.#isOnline);
    this.list.element.inert = !this.#isOnline;
    if (!heard) return;
    // This script may not fit the forms of another release.
    if (heard.version !== this.settings.version) return location.reload();
    this.#hasHeard = true;
    this.admission.useRun(heard.run);
    const arrivals = this.list.update(heard.html, heard.heardAt);
    this.alerts.count(this.list.awaitedIds);
    const onShow = this.list.rows.get(this.#formName ?? "");
    if (onShow) this.stage.form?.moveDeadline(onShow.deadline);
    for (const id of arrivals) this.#ended.delete(id);
    const inUse = [...this.list.rows.keys(), this.stage.name ?? ""];
    keepOnlyDrafts(inUse);
    keepOnlyPictures(inUse);
    if (!hadHeard) this.#showPlace();
    else if (!wasOnline) this.stage.form?.catchUp();
    this.#settle();
    if (hadHeard && isFirstHand && arrivals.length) {
      // Opening the sound device would hold up the form.
      this.#loading.finally(() => this.#announce(arrivals));
    }
  }

  /** @param {string[]} arrivals */
  #announce(arrivals) {
    this.alerts.ring();
    for (const [id, { row }] of this.list.rows) {
      const isInSight = id === this.stage.name && document.hasFocus();
      if (arrivals.includes(id) && !isInSight) this.alerts.notify(id, row, () => this.#visit(id));
    }
  }

  /** Decides what is on show, after any change. */
  #settle() {
    const { stage } = this;
    const id = this.#formName;
    if (id && this.#isOnline && !isCorrection(id) && !this.list.takesAnswers(id)) stage.form?.awaitEnding();
    const isOver = stage.hasEnded && (!id || id === stage.name);
    const isKept = isOver && stage.hasUnsentWords;
    const receipt = isOver ? first(".receipt", stage.element) : undefined;
    all("#dismiss", document)[0].hidden = !isKept;
    if (isOver && stage.name && !this.#ended.has(stage.name)) {
      this.#ended.add(stage.name);
      if (!receipt) this.#after("linger", 2 * Number(this.settings.guardMs), () => this.#goOn());
    }
    if (isKept) clearTimeout(this.#timers.linger);
    if (receipt && !isKept) {
      const announce = () => this.#tell(all("h2, .fate", receipt).map((part) => part.textContent).join("\n"));
      announce();
      if (stage.form) stage.form.onDelivery = announce;
      return this.#goOn();
    }
    this.admission.explain(stage.form);
    const next = this.list.awaitedIds.find((each) => !this.#ended.has(each));
    if (!stage.name && next && this.#isOnline) this.#show(next, false);
    this.list.mark(stage.name);
    all("#history", document)[0].ariaPressed = String(stage.isPast);
    if (this.#hasHeard) history.replaceState(null, "", this.address + (stage.name ? `#${stage.name}` : ""));
  }

  get #formName() {
    return this.stage.form?.address.split("/").at(-1);
  }

  /** Shows what the address names. False if there is no such thing. */
  #showPlace() {
    const name = location.hash.slice(1);
    const isKnown = this.list.rows.has(name) || isPastPlace(name) || isCorrection(name);
    if (isKnown) this.#show(name, true);
    return isKnown;
  }

  /** Goes where the person asked to, so that Back returns. @param {string} name */
  #visit(name) {
    history.pushState(null, "", `#${name}`);
    this.#show(name, true);
  }

  /** @param {string} name @param {boolean} isByHand */
  #show(name, isByHand) {
    clearTimeout(this.#timers.linger);
    this.#ended.delete(name);
    this.#loading = this.stage.show(name, isByHand);
  }

  #goOn() {
    clearTimeout(this.#timers.linger);
    const ending = first(".closed #banner", this.stage.element)?.dataset.ending;
    if (ending && !this.stage.hasUnsentWords) this.#tell(ending);
    this.stage.clear();
    this.#settle();
  }

  #tell(words = "") {
    const [news] = all("#news", document);
    writeSentence(news, words);
    this.#after("news", NEWS_MS + words.length * NEWS_MS_PER_CHARACTER, () => news.replaceChildren());
  }

  /** @param {string} name @param {number} delay @param {() => void} work */
  #after(name, delay, work) {
    clearTimeout(this.#timers[name]);
    this.#timers[name] = setTimeout(work, delay);
  }
}

holdDrops();
keepPictures();
new Inbox().start();
