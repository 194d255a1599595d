// The players as they were read and since corrected, and the lines that could not be read.

import { readingOptions } from "./options.js";
import { post } from "./server.js";
import { recall } from "./storage.js";
import { say } from "./strings.js";

const saved = recall("localStorage", "roster") ?? {};

export const roster = {
  entries: saved.entries ?? [],
  problems: saved.problems ?? [],
  notes: [],
  /** What is wrong with an entry, by entry. */
  faults: new Map(),
};

let last = { source: null, table: "[]" };

/** Whether reading again would undo something that the user did to the table. */
export function isCorrected() {
  return JSON.stringify(roster.entries) !== last.table;
}

/** Reads `{roster: text}` or `{file: base64}` in place of the table. */
export async function read(source) {
  const { players, problems, notes } = await ask(source);
  const lines = source.roster?.split("\n") ?? [];
  roster.entries = players;
  roster.problems = problems.map((problem) => ({ ...problem, text: lines[problem.line - 1] ?? problem.text }));
  Object.assign(roster, { notes, faults: new Map() });
  last = { source, table: JSON.stringify(players) };
}

/** Reads the same source under changed options, if that loses nothing. */
export async function readAgain() {
  if (last.source !== null && !isCorrected()) await read(last.source);
}

export async function retry(problem) {
  const { players, problems } = await ask({ roster: problem.text });
  roster.entries.push(...players);
  if (problems.length > 0) problem.message = problems[0].message;
  else dismiss(problem);
}

export function dismiss(problem) {
  roster.problems = roster.problems.filter((other) => other !== problem);
}

export function remove(entry) {
  roster.entries = roster.entries.filter((other) => other !== entry);
}

/** A copy of the table's players. If any is faulty, it is marked and this throws. */
export async function checkedPlayers() {
  roster.entries = roster.entries.filter((entry) => entry.name.trim() !== "" || entry.rating !== undefined);
  const players = structuredClone(roster.entries);
  const { problems } = await ask({ players });
  roster.faults = new Map(problems.map((problem) => [roster.entries[problem.line - 1], problem.message]));
  if (problems.length > 0) throw new Error(say("fixRows"));
  return players;
}

async function ask(source) {
  const answer = await post("/v1/split/roster", { ...source, options: readingOptions() });
  // Without a line of its own, an entry's fault is reported by its place in the table.
  for (const player of answer.players) delete player.line;
  return answer;
}
