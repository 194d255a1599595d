// The options form, as the API's options.

import { byId, pairs, pieces } from "./dom.js";
import { keyOf } from "./groups.js";
import { language, say } from "./language.js";

// What a ticked box stands for. Each is about as much as players would trade for a few points of gap.
const WEIGHTS = { lanes: 0.5, spread: 0.2, firstChoice: 20 };

export const fields = byId("options").elements;

export const groupName = () => fields.group.value.trim();

/** The options that decide how words are read. */
export function readingOptions() {
  const tiers = pairs(fields.ownTiers.value).map(([tier, rating]) => [tier, Number(rating || NaN)]);
  if (tiers.some(([, rating]) => !Number.isFinite(rating))) throw new Error(say("bad-tiers"));
  return {
    language: language(),
    game: fields.game.value || null,
    roles: seats(),
    tiers: Object.fromEntries(tiers),
    stratify: fields.column.value.trim() || (fields.stratify.checked ? "tier" : null),
    unranked: fields.unranked.value.trim() || null,
    group: fields.usesGroup.checked ? keyOf(groupName()) : null,
  };
}

export function splitOptions() {
  const number = (field) => (field.value === "" ? null : Number(field.value));
  const weight = (name) => (fields[name].checked ? WEIGHTS[name] : 0);
  const rounds = number(fields.rounds) ?? 1;
  return {
    ...readingOptions(),
    teams: number(fields.teams) ?? 2,
    team_size: number(fields.teamSize),
    bench: fields.bench.checked,
    weights: { lanes: weight("lanes"), spread: weight("spread"), first_choice: weight("firstChoice") },
    tolerance: number(fields.tolerance),
    rounds,
    alternatives: rounds > 1 ? 0 : (number(fields.options) ?? 1) - 1,
  };
}

function seats() {
  const own = pieces(fields.ownRoles.value, /[,|/]/);
  if (own.length > 0) return own;
  if (fields.seats.value === "none") return [];
  return fields.seats.value ? [fields.seats.value] : null;
}

const kept = (field) => (field.type === "checkbox" ? "checked" : "value");
const named = () => [...fields].filter((field) => field.name);

export function formValues() {
  return Object.fromEntries(named().map((field) => [field.name, field[kept(field)]]));
}

export function restoreForm(values) {
  for (const field of named()) field[kept(field)] = values[field.name] ?? field[kept(field)];
}
