// Picking what to comment on: a line by pointer, finger or arrows, or a selected passage. One button
// goes to whatever is picked.
import { all, targetOf } from "../dom.js";

/** @typedef {{ pieces: HTMLElement[], quote: string }} Passage With no quote, it is one whole line. */

export class Picker {
  /** @type {Passage | undefined} */
  #picked;

  /** @param {HTMLElement} text @param {(passage: Passage) => void} onComment */
  constructor(text, onComment) {
    this.text = text;
    this.onComment = onComment;
    this.button = all(".add-comment", text)[0];
    /** @type {HTMLElement[]} */
    this.pieces = all("[data-line]", text);
  }

  /** @param {AbortSignal} signal */
  listen(signal) {
    const { text, button } = this;
    document.addEventListener("selectionchange", () => this.#pickSelection(), { signal });
    text.addEventListener("pointermove", (event) => {
      const piece = targetOf(event).closest("[data-line]");
      const hasMoved = event.movementX || event.movementY;
      if (piece && hasMoved && event.pointerType === "mouse" && !event.buttons && !this.#selection()) this.#pickLine(piece, "pointed-at");
    });
    text.closest(".question")?.addEventListener("pointerleave", () => button.matches(".pointed-at:not(:focus)") && this.#pick());
    text.addEventListener("click", (event) => this.#click(/** @type {PointerEvent} */ (event)));
    button.addEventListener("focus", () => button.matches(":focus-visible") && this.step(0));
    button.addEventListener("blur", () => button.matches(".stepped-to") && this.#pick());
    button.addEventListener("keydown", (event) => {
      if (event.key !== "ArrowUp" && event.key !== "ArrowDown") return;
      event.preventDefault();
      event.stopPropagation();
      this.step(event.key === "ArrowUp" ? -1 : 1);
    });
  }

  /** Gives the button the keyboard, and moves it by a line if it had that already. @param {number} step */
  step(step) {
    const isShown = (/** @type {Element} */ piece) => !piece.closest("details:not([open]), .stacked thead");
    const isInView = (/** @type {Element} */ piece) => {
      const { top, bottom } = piece.getBoundingClientRect();
      return bottom > innerHeight / 8 && top < innerHeight && isShown(piece);
    };
    const { pieces = [] } = this.#picked ?? {};
    if (!pieces.some(isInView)) {
      this.#pickLine(this.pieces.find(isInView) ?? this.pieces.findLast(isShown), "stepped-to");
    } else if (step && document.activeElement === this.button) {
      const next = step < 0
        ? this.pieces.slice(0, this.pieces.indexOf(pieces[0])).findLast(isShown)
        : this.pieces.slice(this.pieces.indexOf(pieces[pieces.length - 1]) + 1).find(isShown);
      next?.scrollIntoView({ block: "nearest" });
      this.#pickLine(next ?? pieces[0], "stepped-to");
    } else if (!this.#selection()) {
      this.#pick(this.#picked, "stepped-to");
    }
    this.button.focus({ preventScroll: true });
  }

  /** Opens a comment on the selected passage. False if there is none. */
  commentOnSelection() {
    if (!this.#selection()) return false;
    this.#pickSelection();
    if (!this.button.matches(".selected")) return false;
    this.#comment(this.#picked);
    return true;
  }

  /** Takes the keyboard back from a comment. @param {HTMLElement} piece */
  returnTo(piece) {
    this.#pickLine(piece, "stepped-to");
    this.button.focus({ preventScroll: true });
  }

  /** The line that this piece is part of, with the lines that flow on from it. @param {Element} piece @returns {Passage} */
  lineOf(piece) {
    const { pieces } = this;
    const isJoined = (/** @type {number} */ at) =>
      at > 0 && at < pieces.length && (pieces[at].matches(".flows") || pieces[at].dataset.line === pieces[at - 1].dataset.line);
    let from = pieces.indexOf(/** @type {HTMLElement} */ (piece));
    let to = from;
    while (isJoined(from)) from -= 1;
    while (isJoined(to + 1)) to += 1;
    const range = new Range();
    range.setStartBefore(pieces[from]);
    range.setEndAfter(pieces[to]);
    const isOneLine = pieces[from].dataset.line === pieces[to].dataset.line;
    return { pieces: pieces.slice(from, to + 1), quote: isOneLine ? "" : range.toString() };
  }

  /** @param {PointerEvent} event */
  #click(event) {
    const target = targetOf(event);
    const piece = target.closest("a") ? null : target.closest("[data-line]");
    const sign = piece?.querySelector(":scope > i");
    if (this.button.contains(target)) {
      this.#comment(this.#picked);
    } else if (this.#selection()) {
      return;
    } else if (piece && sign && event.clientX < sign.getBoundingClientRect().left) {
      this.#comment(this.lineOf(piece));
    } else if (event.pointerType === "mouse") {
      this.#pickLine(piece, "pointed-at");
    } else {
      this.#pickLine(this.#picked?.pieces.some((picked) => picked === piece) ? null : piece, "tapped");
    }
  }

  /** @param {Passage | undefined} passage */
  #comment(passage) {
    this.#pick();
    if (passage) this.onComment(passage);
  }

  /** What is selected, if that starts in this text. */
  #selection() {
    const selection = getSelection();
    if (!selection?.rangeCount || selection.isCollapsed || document.activeElement?.matches("textarea")) return undefined;
    return this.text.contains(selection.getRangeAt(0).startContainer) ? selection : undefined;
  }

  #pickSelection() {
    const selection = this.#selection();
    if (!selection) return;
    const range = selection.getRangeAt(0);
    const pieces = this.pieces.filter((piece) => range.intersectsNode(piece) && hasWordsIn(range, piece));
    if (!pieces.length) return;
    // A selection that runs past the text must not quote the form.
    const isInside = this.text.contains(range.endContainer);
    const quote = isInside ? selection.toString() : pieces.map((piece) => piece.textContent).join("\n");
    const end = isInside ? [...range.getClientRects()].findLast(({ width }) => width) : undefined;
    this.#pick({ pieces, quote: quote.trim() }, "selected", end);
  }

  /** @param {Element | null | undefined} piece @param {string} how */
  #pickLine(piece, how) {
    this.#pick(piece ? this.lineOf(piece) : undefined, how);
  }

  /** @param {Passage} [passage] @param {string} how The class that gives the button its shape. @param {DOMRect} [end] */
  #pick(passage, how = "", end = undefined) {
    const { button } = this;
    for (const piece of this.#picked?.pieces ?? []) piece.classList.remove("picked");
    this.#picked = passage;
    button.className = passage ? `add-comment ${how}` : "add-comment";
    if (!passage) return;
    const [start] = passage.pieces;
    if (how === "tapped" || how === "stepped-to") for (const piece of passage.pieces) piece.classList.add("picked");
    button.setAttribute("aria-description", passage.quote || passage.pieces.map((piece) => piece.textContent).join(""));
    const origin = button.offsetParent?.getBoundingClientRect() ?? new DOMRect();
    const column = this.text.getBoundingClientRect();
    let [x, y] = [(start.querySelector(":scope > i")?.getBoundingClientRect() ?? column).left, start.getBoundingClientRect().top];
    if (how === "selected" || how === "tapped") {
      const last = end ?? passage.pieces[passage.pieces.length - 1].getBoundingClientRect();
      [x, y] = [Math.max(Math.min(last.right, column.right), column.left + button.offsetWidth), last.bottom];
    }
    button.style.setProperty("--x", `${x - origin.left}px`);
    button.style.setProperty("--y", `${y - origin.top}px`);
  }
}

/** A selection often starts at the very end of the line before. @param {Range} range @param {Element} piece */
function hasWordsIn(range, piece) {
  const part = new Range();
  part.selectNodeContents(piece);
  if (piece.contains(range.startContainer)) part.setStart(range.startContainer, range.startOffset);
  if (piece.contains(range.endContainer)) part.setEnd(range.endContainer, range.endOffset);
  return Boolean(part.toString().trim());
}
