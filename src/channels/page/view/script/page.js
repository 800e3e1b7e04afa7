// The one-time page: one form and a countdown. The form works without any script.
import { all } from "./dom.js";
import { listen } from "./events.js";
import { Form } from "./form.js";

/** @param {Form} form */
function countDown(form) {
  const leftMs = form.deadline - Date.now();
  const left = Math.max(0, Math.ceil(leftMs / 1000));
  const [hours, minutes, seconds] = [left / 3600, (left / 60) % 60, left % 60].map(Math.floor);
  const parts = hours > 0 ? [hours, minutes, seconds] : [minutes, seconds];
  const time = parts.map((part, at) => String(part).padStart(at > 0 ? 2 : 1, "0")).join(":");
  const [clock] = all("#clock", document);
  clock.textContent = clock.dataset.wording?.replace("%", time) ?? time;
  clock.classList.toggle("soon", left <= 60);
  if (left > 0 && !form.isClosed) setTimeout(countDown, leftMs % 1000 || 1000, form);
}

function start() {
  const [main, shortcuts, script] = all("body > :is(main, #shortcuts, #script)", document);
  const form = new Form(main, location.pathname.replace(/\/$/, ""), script.dataset);
  listen(form);
  form.questionFor(null)?.focus();
  shortcuts.hidden = false;
  countDown(form);
  form.awaitEnding();
}

start();
