// The rounds that were played, and the splits on offer: one, a few options, or a plan of rounds.

import { groupPath } from "./groups.js";
import { language, say } from "./language.js";
import { call, post } from "./server.js";
import { recall } from "./storage.js";

// The API takes at most this many rounds.
const ROUNDS_KEPT = 100;

/**
 * Each of `splits` has the server's `answer`, and once it is recorded, a `record`.
 * `place` is that of the one on screen, and `inputs` is what the user had said when they were made.
 */
export const evening = recall("sessionStorage", "evening") ?? {
  history: [],
  rejected: [],
  request: null,
  inputs: null,
  splits: [],
  isPlan: false,
  place: 0,
};

export const shown = () => evening.splits[evening.place];

export const roundNumber = () => evening.history.length + 1 + (evening.isPlan ? evening.place : 0);

export function title(place) {
  return evening.isPlan ? say("round", { number: evening.history.length + 1 + place }) : say("option", { number: place + 1 });
}

// A `table` has the `request` for the server, the `inputs` behind it, and its count of `unreadLines`.

export const split = (table) => draw(table, played(), []);

export const restart = (table) => draw(table, [], []);

export function reroll(table) {
  const seen = evening.isPlan ? [shown()] : evening.splits;
  return draw(table, before(), [...evening.rejected, ...seen.map(asRound)]);
}

export async function nextRound(table) {
  const isPlanned = evening.isPlan && evening.place + 1 < evening.splits.length;
  if (isPlanned && evening.inputs === table.inputs) evening.place += 1;
  else await draw(table, [...before(), asRound(shown())], []);
}

export async function swap(one, other) {
  const split = shown();
  const answer = await assess(split, (name) => (name === one ? other : name === other ? one : name));
  Object.assign(split, { answer, gapBeforeSwap: split.answer.gap });
}

/** Records a win for the team in this place, or a draw for null. */
export async function record(winner, key) {
  const split = shown();
  const ranks = split.answer.teams.map((_, place) => (winner === null || place === winner ? 1 : 2));
  const options = { ...evening.request.options, group: key };
  const body = { ...evening.request, options, teams: placements(split), ranks, id: split.id };
  split.record = { key, changes: (await post("/v1/split/results", body)).changes };
}

export async function undoRecord() {
  const split = shown();
  if (!split.record) return;
  await call("DELETE", `${groupPath(split.record.key)}/records/${split.id}`);
  Object.assign(split, { id: newId(), record: undefined });
}

/** Words each split on its own, in the page's language. */
export async function reword() {
  for (const split of evening.splits) {
    const { notes, cautions, role_labels, teams } = await assess(split);
    // Once a result has moved the group's ratings, these words would describe other figures.
    const isCurrent = teams.every((team, place) => team.mean === split.answer.teams[place].mean);
    Object.assign(split.answer, { role_labels }, isCurrent && { notes, cautions });
  }
}

/** The figures of a split, with each name passed through `rename`. */
function assess(split, rename) {
  const { players, options } = evening.request;
  const teams = placements(split, rename);
  return post("/v1/split/assess", { players, options: { ...options, language: language() }, teams });
}

/** The evening changes only once the server has answered. */
async function draw({ request, inputs, unreadLines }, history, rejected) {
  const past = { history: history.slice(-ROUNDS_KEPT), rejected: rejected.slice(-ROUNDS_KEPT) };
  const options = { ...request.options, ...past, seed: randomNumber() };
  const { alternatives, later_rounds, ...first } = await post("/v1/split", { ...request, options });
  const splits = [first, ...(later_rounds ?? alternatives ?? [])].map((rest) => ({ answer: { ...first, ...rest }, id: newId(), unreadLines }));
  Object.assign(evening, { history, rejected, request, inputs, splits, isPlan: later_rounds !== undefined, place: 0 });
  if (splits.length > 1) await reword();
}

/** The rounds before the one on screen. */
function before() {
  return [...evening.history, ...(evening.isPlan ? evening.splits.slice(0, evening.place).map(asRound) : [])];
}

function played() {
  return [...evening.history, ...evening.splits.filter((split) => split.record).map(asRound)];
}

function asRound({ answer }) {
  return { teams: answer.teams.map((team) => team.players.map((seat) => seat.name)), bench: answer.bench };
}

function placements({ answer }, rename = (name) => name) {
  return answer.teams.map((team) => team.players.map(({ name, role }) => ({ name: rename(name), role })));
}

// With its own id, a result that is sent twice counts once.
const newId = () => `custom-${Date.now()}-${randomNumber()}`;

const randomNumber = () => crypto.getRandomValues(new Uint32Array(1))[0];
