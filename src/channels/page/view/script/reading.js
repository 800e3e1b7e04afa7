// How much of one question's text has been on screen. Yes waits for all of it.
import { all, first } from "./dom.js";
import { fitTables } from "./tables.js";

/** A sliver this thin holds no line of text. */
const SLIVER_PIXELS = 6;
/** A step repeats the last lines, so that none is cut in half. */
const OVERLAP_PIXELS = 48;

/** @typedef {[from: number, to: number]} Span Shares of the text's height, which changes with the window. */

export class Reading {
  isDone = false;
  /** @type {Span[]} */
  #unseen = [[0, 1]];
  /** @type {Span} What was on screen at the last glance. */
  #last = [0, 0];
  #fittedWidth = 0;

  /** @param {HTMLElement} question */
  constructor(question) {
    this.question = question;
    this.text = all(".text", question)[0];
    this.bar = all(".reading", question)[0];
  }

  /** While the page moves, only what stayed since the last glance counts. @param {boolean} isAtRest */
  glance(isAtRest) {
    this.#fit();
    this.#placeBar();
    const [now, last] = [this.#onScreen(), this.#last];
    this.#last = now;
    if (this.isDone) return;
    const [from, to] = isAtRest ? now : [Math.max(now[0], last[0]), Math.min(now[1], last[1])];
    if (from < to) this.#cross(from, to);
    const left = this.#unseen.reduce((sum, [start, end]) => sum + end - start, 0);
    first("progress", this.bar)?.setAttribute("value", String(1 - left));
    if (this.#unseen.length) this.#show(false);
    else this.finish();
  }

  finish() {
    this.isDone = true;
    this.#show(true);
  }

  /** Scrolls to the first part that has not been on screen. */
  goOn() {
    const [next] = this.#unseen;
    const { top, height } = this.text.getBoundingClientRect();
    if (next) scrollBy(0, top + next[0] * height - this.#coveredAbove() - OVERLAP_PIXELS);
  }

  /** Comes before any measuring, because it changes the text's height. */
  #fit() {
    const width = this.text.offsetWidth;
    if (width !== this.#fittedWidth) fitTables(this.text);
    this.#fittedWidth = width;
  }

  /** @param {number} from @param {number} to */
  #cross(from, to) {
    const sliver = SLIVER_PIXELS / this.text.offsetHeight;
    /** @param {Span} span @returns {Span[]} */
    const rest = ([start, end]) => [[start, Math.min(end, from)], [Math.max(start, to), end]];
    this.#unseen = this.#unseen.flatMap(rest).filter(([start, end]) => end - start > sliver);
  }

  /** @returns {Span} */
  #onScreen() {
    const { top, height } = this.text.getBoundingClientRect();
    const isLoading = [...this.text.querySelectorAll("img")].some((picture) => !picture.complete);
    if (document.hidden || isLoading || !height || !this.question.matches("section, [open]")) return [0, 0];
    const bottom = this.bar.hidden ? innerHeight : Math.min(innerHeight, this.bar.getBoundingClientRect().top);
    return [(this.#coveredAbove() - top) / height, (bottom - top) / height];
  }

  #coveredAbove() {
    return Math.max(0, first("#banner:not(:empty)", document)?.getBoundingClientRect().bottom ?? 0);
  }

  /** The bar stands in for the controls while they are below the window. */
  #placeBar() {
    const [control] = all(".row, .answer", this.question);
    const { top, height } = this.text.getBoundingClientRect();
    const isBelow = control.getBoundingClientRect().bottom > innerHeight;
    this.bar.hidden = !(isBelow && top < innerHeight / 2 && height > innerHeight / 3);
  }

  /** @param {boolean} isDone */
  #show(isDone) {
    this.question.classList.toggle("unseen", !isDone);
    for (const field of all(".seen", this.question)) field.value = isDone ? "all" : "part";
    for (const yes of all("[data-says=yes], [data-says=always]", this.question)) yes.disabled = !isDone;
  }
}
