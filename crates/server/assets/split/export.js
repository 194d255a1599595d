// Takes the teams out of the page: to the clipboard, or to a file.

import { byId, element } from "./dom.js";
import { description, evening, shown, title } from "./evening.js";
import { send } from "./server.js";
import { say } from "./strings.js";

const COPIED_MILLISECONDS = 2000;
// Without this mark, Excel reads Korean names in the wrong encoding.
const BYTE_ORDER_MARK = "\uFEFF";

export function copyShown() {
  return copy(byId("copy"), shown().answer.text);
}

export function copyAll() {
  return copy(byId("copy-all"), evening.splits.map(({ answer }, place) => `[${title(place)}]\n${answer.text}`).join("\n\n"));
}

export async function saveCsv() {
  const response = await send("/v1/split/assess?format=csv", description(shown()));
  download("teams.csv", BYTE_ORDER_MARK + (await response.text()));
}

export function saveJson() {
  download("teams.json", JSON.stringify(shown().answer, null, 2));
}

async function copy(button, text) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // Over plain HTTP, as on a home network, a browser has only the old way.
    byId("chat").open = true;
    Object.assign(byId("chat-text"), { value: text }).select();
    if (!document.execCommand("copy")) return;
  }
  button.textContent = say("copied");
  setTimeout(() => (button.textContent = say(button.dataset.say)), COPIED_MILLISECONDS);
}

function download(name, text) {
  const href = URL.createObjectURL(new Blob([text]));
  element("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}
