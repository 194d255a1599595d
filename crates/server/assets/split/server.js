// Calls the API, with the key if the server has one.

import { byId } from "./dom.js";
import { recall, remember } from "./storage.js";
import { say } from "./strings.js";

const KEY_REFUSALS = { 401: "wrongKey", 403: "weakKey" };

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

/** The answer's JSON. */
export async function post(path, body) {
  return (await send(path, body)).json();
}

/** The server's response. A refusal throws an error whose message is fit to show. */
export async function send(path, body) {
  const headers = { "content-type": "application/json" };
  // A key that no header can carry is a wrong key, not a network failure.
  if (/^[ -~]+$/.test(key)) headers.authorization = `Bearer ${key}`;
  let response, problem;
  try {
    response = await fetch(path, { method: "POST", headers, body: JSON.stringify(body) });
    if (response.ok) return response;
    problem = await response.json();
  } catch {
    throw new Error(say("offline"));
  }
  const refusal = "locked" in document.body.dataset && KEY_REFUSALS[response.status];
  if (!refusal) throw new Error(problem.detail);
  byId("login").hidden = false;
  throw new Error(say(key === "" ? "key" : refusal));
}

export function base64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}
