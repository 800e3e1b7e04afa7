// What each key does, apart from typing text.
import { TEXT_FIELDS, first, isTouchScreen, targetOf } from "./dom.js";

/** @typedef {import("./form.js").Form} OpenForm */
/** @typedef {import("./question.js").Question} OpenQuestion */

const LINE_PIXELS = 40;
/** Two presses this close are one: nobody has read a warning in between. */
const DOUBLE_PRESS_MS = 500;

export class Keyboard {
  /** @type {string | undefined} Why the next Enter must only warn, if it must. */
  #warning;
  #warnedAt = -Infinity;
  /** The form came back with a draft, which an Enter meant for the last form would send. */
  #hasOldDraft;

  /** @param {OpenForm} form */
  constructor(form) {
    this.form = form;
    this.guardEnd = performance.now() + Number(form.settings.guardMs);
    this.#hasOldDraft = form.questions.some(({ box, rows }) => box.value || rows.some((row) => row.checked));
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (this.form.isClosed) return;
    const target = targetOf(event);
    const question = this.form.questionFor(target);
    // Safari ends a composition before it reports the Enter that ended it, but marks that key.
    if (event.isComposing || event.keyCode === 229) return this.#type(event, question);
    if (event.key === "Enter") return this.#enter(event, question);
    const isCommand = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
    if (isCommand && event.key !== "Home" && event.key !== "End") return;
    if (event.altKey && question?.comments && (event.key === "ArrowUp" || event.key === "ArrowDown")) {
      event.preventDefault();
      return question.comments.picker.step(0);
    }
    if (event.key.length === 1 && event.timeStamp < this.guardEnd) this.#guard(event.key, question);
    if (!event.altKey && !event.shiftKey && this.#navigate(event, question)) {
      return event.preventDefault();
    }
    const isText = [...event.key].length === 1 || ["Backspace", "Dead"].includes(event.key);
    // The page puts the focus on Send by itself, so a space there may be the start of a sentence.
    const pressesControl = event.key === " " && target.matches("input, button:not(#send[autofocus], .add-comment), summary");
    if (isText && !pressesControl) this.#type(event, question);
  }

  /** Words typed over a selected passage are about it. @param {KeyboardEvent} event @param {OpenQuestion | undefined} question */
  #type(event, question) {
    if (event.key === " " || !question?.comments?.picker.commentOnSelection()) this.sendToField(event);
  }

  /** Moves the focus before the browser inserts the text, so that none is lost. @param {Event} event */
  sendToField(event) {
    const target = targetOf(event);
    if (this.form.isClosed || target.matches(TEXT_FIELDS)) return;
    const question = this.form.questionFor(target);
    if (question) return question.focus(false);
    // The next space in this sentence would press the button.
    target.blur();
    this.#warning = this.form.settings.stray;
    this.form.tell(this.#warning);
  }

  /** The page may have taken the keyboard from another window. @param {string} key @param {OpenQuestion | undefined} question */
  #guard(key, question) {
    const isConfirmation = question && first(".confirmation", question.element);
    if (isConfirmation || /\p{L}/u.test(key)) this.#warning = this.form.settings.interrupted;
  }

  /** @param {KeyboardEvent} event @param {OpenQuestion | undefined} question */
  #enter(event, question) {
    const target = targetOf(event);
    const isNewLine = target.matches("textarea") && (event.shiftKey || isTouchScreen());
    const isNative = target.matches("a, button, summary:not(.question[open] > *)");
    if (!event.repeat && (isNative || isNewLine)) return;
    event.preventDefault();
    if (event.repeat) return;
    const isDoubled = event.timeStamp - this.#warnedAt < DOUBLE_PRESS_MS && question?.tickedYes;
    const isHasty = this.#hasOldDraft && event.timeStamp < this.guardEnd;
    const warning = this.#warning ?? (isDoubled || isHasty ? this.form.settings.interrupted : undefined);
    [this.#warning, this.#hasOldDraft] = [undefined, false];
    if (warning) {
      this.#warnedAt = event.timeStamp;
      return this.form.tell(warning);
    }
    if (question?.saysYesTooSoon) return this.form.refuseYes(question);
    if (question?.spelled.length) {
      this.#commit(question);
      // These picks are not an answer until something more is typed.
      if (question.custom?.checked || (question.needsWord && !question.word?.value)) return;
    }
    const button = (question && first(".primary", question.element)) ?? first("#send", this.form.main);
    // "None of them" may be an answer, which a stray Enter must not give.
    if (question?.isEmptyChecklist) button?.focus();
    else button?.click();
  }

  /** @param {OpenQuestion} question */
  #commit(question) {
    question.commit();
    question.focus(false);
    this.form.edited(question);
  }

  /** Whether the key moved something. @param {KeyboardEvent} event @param {OpenQuestion | undefined} question */
  #navigate(event, question) {
    const { key } = event;
    const target = targetOf(event);
    const isField = target.matches(TEXT_FIELDS);
    const isInList = Boolean(question?.rows.length);
    const hasWords = isField && (target === question?.box ? !question.hasNoWords : target.value);
    if (key === "Escape" && isField && question) {
      if (question.spelled.length) this.#commit(question);
      target.blur();
      const row = question.rows.find((each) => each.checked);
      (row ?? first(":scope > summary", question.element))?.focus();
      return true;
    }
    if (key === "Tab" && question?.spelled.length && target === question.box) {
      question.isLiteral = true;
      this.#commit(question);
      return true;
    }
    if (hasWords || target.matches(".preview")) return false;
    if (key === "Home" || key === "End") {
      // In a field, the browser would scroll to that field.
      scrollTo(0, key === "Home" ? 0 : document.documentElement.scrollHeight);
      return true;
    }
    if (key === "ArrowLeft" || key === "ArrowRight") {
      const { questions } = this.form;
      const next = questions[(question?.at ?? questions.length) + (key === "ArrowLeft" ? -1 : 1)];
      if (next) this.form.turn(question, next);
      // The browser would pick the next radio button.
      return Boolean(next) || target.matches(".row input");
    }
    if (!question) return false;
    if (key === "ArrowUp" || key === "ArrowDown") {
      const step = key === "ArrowUp" ? -1 : 1;
      if (!isInList || !question.arrowsPick()) scrollBy(0, step * LINE_PIXELS);
      // A held key is scrolling too.
      else if (!event.repeat) this.#move(question, step);
      return true;
    }
    const isSpace = key === " " && ((isInList && isField && !target.value) || target.matches(".add-comment"));
    if (isSpace && question.cursor?.type === "checkbox") question.cursor.click();
    else if (isSpace || (isField && key === "PageDown")) scrollBy(0, innerHeight * 0.8);
    else if (isField && key === "PageUp") scrollBy(0, innerHeight * -0.8);
    else return false;
    return true;
  }

  /** @param {OpenQuestion} question @param {number} step */
  #move(question, step) {
    const row = question.move(step);
    if (row.type === "radio") {
      row.checked = true;
      question.pick(row);
      this.form.edited(question);
    }
    if (row !== document.activeElement || question.needsWord) question.focus();
  }
}
