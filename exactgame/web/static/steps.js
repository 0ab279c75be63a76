// The working, a step at a time. Each titled section of the document is a step.

import { $ } from "./common.js";

let reached = 0;

export function setUpSteps() {
  $("stepwise").onchange = () => showSteps(0);
  $("back").onclick = () => step(-1, $("back"), $("next"));
  $("next").onclick = () => step(1, $("next"), $("back"));
}

export function showSteps(count) {
  const sections = [...$("document").querySelectorAll('section:not([data-title=""])')];
  const stepwise = !$("stepping").hidden && $("stepwise").checked && sections.length > 0;
  reached = count;
  sections.forEach((section, k) => (section.hidden = stepwise && k >= count));
  $("steps").hidden = !stepwise;
  $("back").disabled = count === 0;
  $("next").disabled = count === sections.length;
  $("next").textContent = sections[count] ? `Next: ${sections[count].dataset.title}` : "Next";
  $("place").textContent = count ? `Step ${count} of ${sections.length}` : "";
}

function step(change, pressed, other) {
  showSteps(reached + change);
  if (pressed.disabled) other.focus();
  $("steps").scrollIntoView({ block: "nearest" });
}
