// The players as they were read and since corrected, and the lines that could not be read.

import { say } from "./language.js";
import { readingOptions } from "./options.js";
import { post } from "./server.js";
import { recall, remember } from "./storage.js";

const RULES = ["party", "apart", "avoid", "team", "role", "grade"];
const FIELDS = ["name", "rating", "roles", "role_ratings", "reserve", ...RULES];
// A browser keeps a few megabytes for a site, and the groups' keys must fit too.
const LONGEST_SOURCE_KEPT = 500_000;

export const roster = {
  /** The table. An entry's `asRead` is what the source said, before any correction. */
  entries: [],
  problems: [],
  notes: [],
  columns: [],
  doubts: [],
  /** `{roster: text}` or `{file: base64}`. */
  source: null,
  /** What the paste box held when the source was read. */
  paste: null,
  /** The columns that the user has explained, as pairs of a heading and a field or null. */
  picks: [],
  /** The source's players whom the user removed, and its bad lines that they dealt with. */
  removed: [],
  dismissed: [],
  ...recall("localStorage", "roster"),
  /** What is wrong with an entry, by entry. */
  faults: new Map(),
};

export function saveRoster() {
  const isShort = (roster.source?.file ?? "").length <= LONGEST_SOURCE_KEPT;
  remember("localStorage", "roster", isShort ? roster : { ...roster, source: null, columns: [], doubts: [] });
}

/** Reads a new source. Whoever is in it again keeps their rules. */
export async function read(source, paste) {
  let [answer, picks] = [await ask(source), []];
  const headings = ({ columns }) => columns.map((column) => column.heading);
  if (roster.picks.length > 0 && isSame(headings(answer), headings(roster))) {
    [answer, picks] = [await ask(source, roster.picks), roster.picks];
  }
  Object.assign(roster, { source, paste, picks, removed: [], dismissed: [] });
  take(answer, []);
}

/** Reads the same source under changed options, and keeps what the user did to the table. */
export async function readAgain(picks = roster.picks) {
  if (roster.source === null) return;
  const answer = await ask(roster.source, picks);
  roster.picks = picks;
  take(answer, roster.entries.filter((entry) => entry.asRead === undefined));
}

export function pickColumn(heading, field) {
  const others = roster.picks.filter(([other, taken]) => other !== heading && (field === null || taken !== field));
  return readAgain([...others, [heading, field]]);
}

/** Says that every column is what the picker shows. */
export function acceptColumns() {
  return readAgain(roster.columns.map(({ heading, field }) => [heading, field]));
}

export async function retry(problem) {
  const { players, problems } = await ask({ roster: problem.text });
  if (problems.length > 0) problem.message = problems[0].message;
  if (problems.length > 0 || players.length === 0) return;
  roster.entries.push(...players);
  dismiss(problem);
}

export function dismiss(problem) {
  roster.problems = roster.problems.filter((other) => other !== problem);
  roster.dismissed.push(problem.line);
}

export function remove(entry) {
  roster.entries = roster.entries.filter((other) => other !== entry);
  if (entry.asRead) roster.removed.push(entry.asRead.name);
  dropAvoided([entry.name]);
}

/** The table's players, as the API takes them. */
export function players() {
  return structuredClone(roster.entries.filter(isFilled).map(({ asRead, ...entry }) => entry));
}

/** Marks each faulty player, and throws if there is one or if a column is unclear. */
export async function checkPlayers() {
  if (roster.doubts.length > 0) throw new Error(say("fix-columns"));
  roster.entries = roster.entries.filter(isFilled);
  const { problems } = await ask({ players: players() });
  roster.faults = new Map(problems.map((problem) => [roster.entries[problem.line - 1], problem.message]));
  if (problems.length > 0) throw new Error(say("fix-rows"));
}

/** Puts a reading in the table, followed by those of `added` whom it does not name. */
function take({ players, problems, notes, columns, doubts }, added) {
  const known = new Map(roster.entries.map((entry) => [entry.asRead?.name ?? entry.name, entry]));
  const staying = players.filter((player) => !roster.removed.includes(player.name));
  const entries = staying.map((player) => merged(player, known.get(player.name), columns.length > 0));
  const names = new Set(entries.map((entry) => entry.name));
  const lines = roster.source.roster?.split("\n") ?? [];
  const open = problems.filter((problem) => !roster.dismissed.includes(problem.line));
  // The whole line is offered for correction, but for a chat's, whose problem has the sender's name.
  const whole = (problem) => (lines[problem.line - 1]?.includes(problem.text) ? { ...problem, text: lines[problem.line - 1] } : problem);
  const left = roster.entries.filter((entry) => !added.includes(entry) && !names.has(entry.name));
  roster.entries = [...entries, ...added.filter((entry) => !names.has(entry.name))];
  Object.assign(roster, { problems: open.map(whole), notes, columns, doubts, faults: new Map() });
  dropAvoided(left.map((entry) => entry.name));
}

/** A correction stands until the source itself says something new. Only a table can end a rule. */
function merged(asRead, old, isTable) {
  const entry = { ...structuredClone(asRead), asRead };
  for (const field of old === undefined ? [] : FIELDS) {
    const isUnchanged = old.asRead !== undefined && isSame(asRead[field], old.asRead[field]);
    const isUnsaid = RULES.includes(field) && asRead[field] === undefined && !(isTable && old.asRead);
    if (isUnchanged || isUnsaid) entry[field] = old[field];
  }
  return entry;
}

function dropAvoided(names) {
  for (const entry of roster.entries) entry.avoid &&= entry.avoid.filter((name) => !names.includes(name));
}

async function ask(source, picks = []) {
  const columns = Object.fromEntries(picks.filter(([, field]) => field).map(([heading, field]) => [field, heading]));
  const ignore_columns = picks.filter(([, field]) => !field).map(([heading]) => heading);
  const answer = await post("/v1/split/roster", { ...source, options: { ...readingOptions(), columns, ignore_columns } });
  // Without a line of its own, an entry's fault is reported by its place in the table.
  for (const player of answer.players) delete player.line;
  return answer;
}

const isFilled = (entry) => entry.name.trim() !== "" || entry.rating !== undefined;

const isSame = (one, other) => JSON.stringify(one) === JSON.stringify(other);
