// Runs what the user asks for, one step at a time, and shows a step's failure.

import { byId, withQuotes } from "./dom.js";
import { offerLogin } from "./server.js";

// Two taps that are closer than this are one double tap.
const DOUBLE_TAP_MILLISECONDS = 500;

let steps = Promise.resolve();
let retryFailedStep = null;
let redraw;

/** Sets what redraws the page after each step. A step that wanted a key runs again once it is given. */
export function redrawWith(show) {
  redraw = show;
  byId("error").onclick = () => (byId("error").hidden = true);
  offerLogin(() => retryFailedStep?.());
}

/**
 * Makes a handler that runs a step after those before it, and then redraws. The step may return a
 * selector: a field or button there takes the focus, and anything else is scrolled to.
 */
export function step(work) {
  const run = async (...values) => {
    document.body.ariaBusy = "true";
    let place;
    retryFailedStep = null;
    try {
      place = await work(...values);
    } catch (error) {
      byId("error").textContent = withQuotes(error.message);
      retryFailedStep = () => handler(...values);
    }
    byId("error").hidden = retryFailedStep === null;
    redraw();
    document.body.ariaBusy = "false";
    goTo(retryFailedStep === null ? place : "#login:not([hidden]) input, [aria-invalid=true], #doubts li");
  };
  const handler = (...values) => (steps = steps.then(() => run(...values)));
  return handler;
}

/** Gives a button a step that a double tap runs only once, however slow or quick the step is. */
export function onSingleTap(button, handler) {
  button.onclick = async () => {
    if (button.ariaDisabled === "true") return;
    button.ariaDisabled = "true";
    await Promise.all([handler(), new Promise((resolve) => setTimeout(resolve, DOUBLE_TAP_MILLISECONDS))]);
    button.ariaDisabled = "false";
  };
}

function goTo(selector) {
  const node = selector && document.querySelector(selector);
  if (node?.matches("input, button, select")) node.focus();
  else node?.scrollIntoView({ block: "nearest" });
}
