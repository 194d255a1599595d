// Calls the API, with the key if the server has one.

import { byId } from "./dom.js";
import { say } from "./language.js";
import { recall, remember } from "./storage.js";

const KEY_REFUSALS = { 401: () => say("wrong-key"), 403: () => say("weak-key") };

let key = recall("sessionStorage", "key") ?? "";

/** Asks for the key if the server needs one, and calls `onKey` when one is given. */
export function offerLogin(onKey) {
  byId("login").hidden = !("locked" in document.body.dataset) || key !== "";
  byId("login").onsubmit = (event) => {
    event.preventDefault();
    key = byId("key").value.trim();
    remember("sessionStorage", "key", key);
    byId("key").value = "";
    byId("login").hidden = true;
    onKey();
  };
}

export const post = (path, body) => call("POST", path, body);

/** The answer's JSON. A refusal throws an error with its `status`, and a message that is fit to show. */
export async function call(method, path, body) {
  const headers = { "content-type": "application/json" };
  // A key that no header can carry is a wrong key, not a network failure.
  if (/^[ -~]+$/.test(key)) headers.authorization = `Bearer ${key}`;
  let response, problem;
  try {
    response = await fetch(path, { method, headers, body: JSON.stringify(body) });
    if (response.ok) return response.status === 204 ? null : await response.json();
    problem = await response.json();
  } catch {
    throw new Error(say("offline"));
  }
  const refusal = "locked" in document.body.dataset && KEY_REFUSALS[response.status];
  if (refusal) byId("login").hidden = false;
  const message = refusal ? (key === "" ? say("key") : refusal()) : problem.detail;
  throw Object.assign(new Error(message), { status: response.status });
}

export function base64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}
