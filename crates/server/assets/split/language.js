// The page's language and its words. The server makes messages.js from en.ftl and ko.ftl.

import MESSAGES from "./messages.js";
import { recall, remember } from "./storage.js";

let current = "en";

export function language() {
  return current;
}

/** Starts in the language of the address, of the last visit, or of the browser. */
export function startLanguage() {
  setLanguage(new URLSearchParams(location.search).get("lang") ?? recall("localStorage", "language") ?? navigator.language.slice(0, 2));
}

export function switchLanguage() {
  setLanguage(current === "ko" ? "en" : "ko");
  remember("localStorage", "language", current);
}

/** Rewords everything in the page that is marked with a message's id. */
function setLanguage(code) {
  current = code === "ko" ? "ko" : "en";
  document.documentElement.lang = current;
  document.title = `${say("title")} · evenmatch`;
  for (const node of document.querySelectorAll("[data-say]")) node.textContent = say(node.dataset.say);
  for (const node of document.querySelectorAll("[data-hint]")) node.placeholder = say(node.dataset.hint);
}

export function say(id, variables) {
  return MESSAGES[current][id].replace(/\{\$(\w+)\}/g, (_, name) => variables[name]);
}
