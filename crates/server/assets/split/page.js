// The page's flow: paste, correct, split, reroll or swap, copy, record the winner.

import { byId, fillList } from "./dom.js";
import { fields, formValues, readingOptions, restoreForm, splitOptions } from "./options.js";
import { hasRules, showEntries, showProblems } from "./roster.js";
import { base64, offerLogin, post } from "./server.js";
import { recall, remember } from "./storage.js";
import { language, say, setLanguage } from "./strings.js";
import { showRecord, showSplit } from "./teams.js";

const DEFAULT_GROUP = "custom-games";
// The API takes at most this many rounds.
const ROUNDS_KEPT = 100;

const saved = recall("localStorage", "roster") ?? {};
const state = {
  entries: saved.entries ?? [],
  problems: saved.problems ?? [],
  notes: [],
  faults: new Map(),
  history: recall("sessionStorage", "history") ?? [],
  rejected: [],
  // The split on screen: its request, its answer, and what recording it changed.
  shown: null,
};

async function read(source) {
  const roster = await post("/v1/split/roster", { ...source, options: readingOptions() });
  const lines = source.roster?.split("\n") ?? [];
  state.entries = roster.players.map(withoutLine);
  state.problems = roster.problems.map((problem) => ({ ...problem, text: lines[problem.line - 1] ?? problem.text }));
  Object.assign(state, { notes: roster.notes, faults: new Map(), rejected: [], shown: null });
  byId("rules").checked = state.entries.some(hasRules);
  return "roster";
}

async function retry(problem) {
  const roster = await post("/v1/split/roster", { roster: problem.text, options: readingOptions() });
  state.entries.push(...roster.players.map(withoutLine));
  if (roster.problems.length > 0) problem.message = roster.problems[0].message;
  else dismiss(problem);
}

function dismiss(problem) {
  state.problems = state.problems.filter((other) => other !== problem);
}

function withoutLine({ line, ...entry }) {
  return entry;
}

/** Splits the table as it stands. The evening's rounds change only once that has worked. */
async function split(history, rejected) {
  state.entries = state.entries.filter((entry) => entry.name.trim() !== "" || entry.rating !== undefined);
  const players = structuredClone(state.entries);
  const { problems } = await post("/v1/split/roster", { players, options: readingOptions() });
  state.faults = new Map(problems.map((problem) => [state.entries[problem.line - 1], problem.message]));
  if (problems.length > 0) throw new Error(say("fixRows"));

  const request = { players, options: splitOptions() };
  const draw = { history: history.slice(-ROUNDS_KEPT), rejected: rejected.slice(-ROUNDS_KEPT), seed: randomNumber() };
  const answer = await post("/v1/split", { players, options: { ...request.options, ...draw } });
  const id = `custom-${Date.now()}-${randomNumber()}`;
  Object.assign(state, { history, rejected, shown: { request, answer, id, round: history.length + 1 } });
  return "result";
}

function shownRound() {
  const { teams, bench } = state.shown.answer;
  return { teams: teams.map((team) => team.players.map((seat) => seat.name)), bench };
}

/** The teams on screen as the API takes them, with each name passed through `rename`. */
function placements(rename = (name) => name) {
  return state.shown.answer.teams.map((team) => team.players.map(({ name, role }) => ({ name: rename(name), role })));
}

async function swap(one, other) {
  const { shown } = state;
  if (shown.changes) return;
  const teams = placements((name) => (name === one ? other : name === other ? one : name));
  const answer = await post("/v1/split/assess", { ...shown.request, teams });
  Object.assign(shown, { answer, gapBeforeSwap: shown.answer.gap });
}

function group() {
  return fields.group.value.trim() || DEFAULT_GROUP;
}

async function record(winner) {
  const { request, id, answer } = state.shown;
  const ranks = answer.teams.map((_, place) => (place === winner ? 1 : 2));
  const options = { ...request.options, ladder: group() };
  state.shown.changes = (await post("/v1/split/results", { ...request, options, teams: placements(), ranks, id })).changes;
  fields.group.value = options.ladder;
}

async function switchLanguage() {
  setLanguage(language() === "ko" ? "en" : "ko");
  remember("localStorage", "language", language());
  const { shown } = state;
  if (shown === null) return;
  shown.request.options.language = language();
  const { notes, cautions, role_labels, text } = await post("/v1/split/assess", { ...shown.request, teams: placements() });
  Object.assign(shown.answer, { notes, cautions, role_labels }, shown.answer.later_rounds ? {} : { text });
}

async function copy() {
  try {
    await navigator.clipboard.writeText(state.shown.answer.text);
  } catch {
    // Over plain HTTP, as on a home network, a browser has only the old way.
    byId("chat").open = true;
    byId("chat-text").select();
    if (!document.execCommand("copy")) return;
  }
  byId("copy").textContent = say("copied");
  setTimeout(() => (byId("copy").textContent = say("copy")), 2000);
}

function randomNumber() {
  return crypto.getRandomValues(new Uint32Array(1))[0];
}

let steps = Promise.resolve();

/** Makes a handler that runs a step after those before it, redraws, and scrolls to the id it returns. */
function step(work) {
  const run = async (...values) => {
    document.body.ariaBusy = "true";
    let place;
    try {
      place = await work(...values);
    } catch (error) {
      byId("error").textContent = error.message;
      place = "error";
    }
    byId("error").hidden = place !== "error";
    show();
    document.body.ariaBusy = "false";
    if (place) byId(place).scrollIntoView({ block: "nearest" });
  };
  return (...values) => {
    values[0]?.preventDefault?.();
    steps = steps.then(() => run(...values));
  };
}

function show() {
  const { entries, problems, shown } = state;
  byId("roster").hidden = entries.length + problems.length + state.notes.length === 0;
  showEntries(entries, state.faults, step((entry) => void (state.entries = state.entries.filter((other) => other !== entry))));
  showProblems(problems, step(retry), step(dismiss));
  fillList("reading-notes", state.notes);
  byId("result").hidden = byId("record").hidden = shown === null;
  byId("restart").hidden = state.history.length === 0;
  if (shown !== null) {
    byId("reroll").disabled = shown.changes !== undefined;
    showSplit(shown, step(swap));
    showRecord(shown, group(), step(record));
  }
  save();
}

function save() {
  const { entries, problems, history } = state;
  remember("localStorage", "roster", { paste: byId("paste").value, entries, problems, form: formValues() });
  remember("sessionStorage", "history", history);
}

function listen() {
  const click = (id, work) => (byId(id).onclick = step(work));
  // A recorded round has been played, whichever button comes next.
  const played = () => (state.shown?.changes ? [...state.history, shownRound()] : state.history);
  click("read", () => read({ roster: byId("paste").value }));
  click("example", () => read({ roster: (byId("paste").value = say("exampleRoster")) }));
  click("add", () => void state.entries.push({ name: "" }));
  click("reroll", () => split(state.history, [...state.rejected, shownRound()]));
  click("next", () => split([...state.history, shownRound()], []));
  click("restart", () => split([], []));
  click("language", switchLanguage);
  byId("copy").onclick = copy;
  byId("open").onclick = () => byId("file").click();
  byId("file").onchange = step(async () => {
    const [file] = byId("file").files;
    const content = file && (await base64(file));
    byId("file").value = "";
    return file && read({ file: content });
  });
  byId("rules").onchange = show;
  byId("options").onsubmit = step(() => split(played(), []));
  document.addEventListener("input", save);
}

setLanguage(new URLSearchParams(location.search).get("lang") ?? recall("localStorage", "language") ?? navigator.language.slice(0, 2));
byId("paste").value = saved.paste ?? "";
byId("rules").checked = state.entries.some(hasRules);
restoreForm(saved.form ?? {});
offerLogin();
listen();
show();
