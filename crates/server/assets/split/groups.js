// The private groups whose keys this browser holds, each under the name that it goes by here.

import { say } from "./language.js";
import { call, post } from "./server.js";
import { recall, remember } from "./storage.js";

// This copy serves a browser that keeps nothing.
let held = [];

export const groupNames = () => [...keys().keys()].filter(Boolean);

export const keyOf = (name) => keys().get(name) ?? null;

export const groupPath = (key) => `/v1/split/groups/${encodeURIComponent(key)}`;

/** The key is in the fragment, which a browser sends to no server. */
export const groupLink = (key) => `${location.origin}/split/group#${key}`;

/** The key of the group of this name, which is made if need be. The empty name has one too. */
export async function openGroup(name) {
  if (keyOf(name) === null) {
    const { key } = await post("/v1/split/groups", { name: name || null });
    keep(keys().set(name, key));
  }
  return keyOf(name);
}

/** Keeps the key of a link that was opened, and gives the name that its group goes by here. */
export async function joinGroup(key) {
  const known = [...keys()].find(([, other]) => other === key);
  if (known) return known[0];
  const base = (await loadGroup(key)).name ?? say("unnamed-group");
  let name = base;
  for (let number = 2; keyOf(name) !== null; number++) name = `${base} (${number})`;
  keep(keys().set(name, key));
  return name;
}

export function loadGroup(key, skip = 0) {
  return withGroup(key, () => call("GET", `${groupPath(key)}?skip=${skip}`));
}

/** Makes a call that names a group. If the group has been deleted, its key is forgotten. */
export async function withGroup(key, work) {
  try {
    return await work();
  } catch (error) {
    if (error.status !== 404) throw error;
    forgetGroup(key);
    throw new Error(say("group-gone"));
  }
}

export function forgetGroup(key) {
  keep([...keys()].filter(([, other]) => other !== key));
}

// Read each time, since another tab may have added a group.
const keys = () => new Map(recall("localStorage", "groups") ?? held);

function keep(groups) {
  held = [...groups];
  remember("localStorage", "groups", held);
}
