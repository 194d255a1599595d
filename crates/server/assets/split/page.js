// The page's flow: paste, correct, split, reroll or swap, copy, record the winner.

import { byId, fillList } from "./dom.js";
import * as rounds from "./evening.js";
import { copyAll, copyShown, saveCsv, saveJson } from "./export.js";
import { fields, formValues, restoreForm, splitOptions } from "./options.js";
import { checkedPlayers, dismiss, isCorrected, read, readAgain, remove, retry, roster } from "./reading.js";
import { showEntries, showProblems } from "./roster.js";
import { base64, offerLogin } from "./server.js";
import { recall, remember } from "./storage.js";
import { language, say, setLanguage } from "./strings.js";
import { showRecord, showSplit, showTabs } from "./teams.js";

const DEFAULT_GROUP = "custom-games";

const { evening } = rounds;
let steps = Promise.resolve();
let retryFailedStep = null;

/**
 * Makes a handler that runs a step after those before it, and then redraws. The step may return a
 * selector: a field or button there takes the focus, and anything else is scrolled to.
 */
function step(work) {
  const run = async (...values) => {
    document.body.ariaBusy = "true";
    let place;
    retryFailedStep = null;
    try {
      place = await work(...values);
    } catch (error) {
      byId("error").textContent = error.message;
      retryFailedStep = () => handler(...values);
    }
    byId("error").hidden = retryFailedStep === null;
    show();
    document.body.ariaBusy = "false";
    goTo(retryFailedStep === null ? place : "#login:not([hidden]) input, [aria-invalid=true]");
  };
  const handler = (...values) => {
    steps = steps.then(() => run(...values));
  };
  return handler;
}

function goTo(selector) {
  const node = selector && document.querySelector(selector);
  if (node?.matches("input, button")) node.focus();
  else node?.scrollIntoView({ block: "nearest" });
}

async function readAnew(source) {
  await read(source);
  rounds.clear();
  return "#roster";
}

/** A step that makes teams of the table as it stands. */
function splitting(how) {
  return step(async () => {
    await how({ players: await checkedPlayers(), options: splitOptions() });
    return "#result";
  });
}

function group() {
  return fields.group.value.trim() || DEFAULT_GROUP;
}

const swap = step(async (one, other, selector) => {
  await rounds.swap(one, other);
  return selector;
});

const record = step(async (winner) => {
  await rounds.record(winner, group());
  fields.group.value = group();
  return "#record";
});

const choose = step((place) => {
  evening.place = place;
  return "#tabs [aria-pressed=true]";
});

function show() {
  const { entries, problems, notes, faults } = roster;
  const shown = rounds.shown();
  byId("example").hidden = byId("paste").value !== "";
  byId("roster").hidden = entries.length + problems.length + notes.length === 0;
  showEntries(entries, faults, step(remove));
  showProblems(problems, step(retry), step(dismiss));
  fillList("reading-notes", notes);
  byId("guide").hidden = shown !== undefined;
  byId("result").hidden = byId("record").hidden = shown === undefined;
  if (shown !== undefined) {
    byId("round").textContent = say("round", rounds.roundNumber());
    byId("restart").hidden = evening.history.length === 0;
    byId("reroll").disabled = byId("swap-hint").hidden = shown.record !== undefined;
    byId("copy-all").hidden = evening.splits.length === 1;
    showTabs(evening.splits.map((_, place) => rounds.title(place)), evening.place, choose);
    showSplit(shown, problems.length, swap);
    showRecord(shown, group(), record);
  }
  save();
}

function save() {
  const { entries, problems } = roster;
  remember("localStorage", "roster", { entries, problems });
  remember("localStorage", "form", { paste: byId("paste").value, values: formValues() });
  remember("sessionStorage", "evening", evening);
}

function listenToRoster() {
  const readPaste = step(() => readAnew({ roster: byId("paste").value }));
  byId("read").onclick = readPaste;
  byId("paste").oninput = (event) => {
    byId("example").hidden = byId("paste").value !== "";
    if (event.inputType === "insertFromPaste" && !isCorrected()) readPaste();
  };
  byId("example").onclick = () => {
    byId("paste").value = say("exampleRoster");
    readPaste();
  };
  const readFile = step(async (file) => readAnew({ file: await base64(file) }));
  byId("open").onclick = () => byId("file").click();
  byId("file").onchange = () => {
    const [file] = byId("file").files;
    byId("file").value = "";
    if (file) readFile(file);
  };
  byId("add").onclick = step(() => {
    roster.entries.push({ name: "" });
    return ".entry:last-child input";
  });
  for (const field of document.querySelectorAll("[data-rereads]")) field.onchange = step(readAgain);
}

function listenToTeams() {
  const split = splitting(rounds.split);
  byId("options").onsubmit = (event) => {
    event.preventDefault();
    split();
  };
  byId("reroll").onclick = splitting(rounds.reroll);
  byId("next").onclick = splitting(rounds.nextRound);
  byId("restart").onclick = splitting(rounds.restart);
  byId("undo").onclick = step(rounds.undoRecord);
  byId("copy").onclick = copyShown;
  byId("copy-all").onclick = copyAll;
  byId("csv").onclick = step(saveCsv);
  byId("json").onclick = saveJson;
}

const switchLanguage = step(async () => {
  setLanguage(language() === "ko" ? "en" : "ko");
  remember("localStorage", "language", language());
  await rounds.reword();
  await readAgain();
});

setLanguage(new URLSearchParams(location.search).get("lang") ?? recall("localStorage", "language") ?? navigator.language.slice(0, 2));
const form = recall("localStorage", "form");
byId("paste").value = form?.paste ?? "";
restoreForm(form?.values ?? {});
byId("language").onclick = switchLanguage;
byId("error").onclick = () => (byId("error").hidden = true);
document.addEventListener("input", save);
offerLogin(() => retryFailedStep?.());
listenToRoster();
listenToTeams();
show();
