// Calls the API, with the key if the server has one.

import { byId } from "./dom.js";
import { recall, remember } from "./storage.js";
import { say } from "./strings.js";

export function offerLogin() {
  byId("login").hidden = !("locked" in document.body.dataset) || key !== "";
  byId("login").onsubmit = (event) => {
    event.preventDefault();
    key = byId("key").value.trim();
    remember("sessionStorage", "key", key);
    byId("key").value = "";
    byId("login").hidden = byId("error").hidden = true;
  };
}

let key = recall("sessionStorage", "key") ?? "";

/** The answer's JSON. Throws an error whose message is fit to show. */
export async function post(path, body) {
  const headers = { "content-type": "application/json" };
  // A key that no header can carry is a wrong key, not a network failure.
  if (/^[ -~]+$/.test(key)) headers.authorization = `Bearer ${key}`;
  let response, answer;
  try {
    response = await fetch(path, { method: "POST", headers, body: JSON.stringify(body) });
    answer = await response.json();
  } catch {
    throw new Error(say("offline"));
  }
  if (response.status === 401 || response.status === 403) {
    byId("login").hidden = false;
    byId("key").focus();
  }
  if (!response.ok) throw new Error(answer.detail);
  return answer;
}

export function base64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}
