// The one-time page: one form and a countdown. An ordinary question works without any script.
import { Admission } from "./admission.js";
import { all, ownAddress } from "./dom.js";
import { holdDrops } from "./events.js";
import { startForm } from "./start.js";

holdDrops();
const ownForm = startForm(document, ownAddress(), all("#script", document)[0].dataset);
if (ownForm.settings.letsAgentAct) {
  const admission = new Admission({ ...ownForm.settings, run: ownForm.address }, () => admission.explain(ownForm));
  admission.explain(ownForm);
}
ownForm.awaitEnding();
