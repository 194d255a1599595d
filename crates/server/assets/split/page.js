// The page's flow: paste, correct, split, reroll or swap, copy, record the winner.

import { showColumns } from "./columns.js";
import { byId, element, fillList } from "./dom.js";
import * as rounds from "./evening.js";
import { chatText, copyAll, copyShown, saveCsv, saveJson } from "./export.js";
import { groupLink, groupNames, joinGroup, keyOf, openGroup, withGroup } from "./groups.js";
import { say, startLanguage, switchLanguage } from "./language.js";
import { fields, formValues, groupName, restoreForm, splitOptions } from "./options.js";
import * as reading from "./reading.js";
import { showEntries, showProblems } from "./roster.js";
import { base64 } from "./server.js";
import { onSingleTap, redrawWith, step } from "./steps.js";
import { recall, remember } from "./storage.js";
import { showRecord, showSplit, showTabs } from "./teams.js";

const { evening } = rounds;
const { roster } = reading;
const paste = byId("paste");

const isPasteUnread = () => paste.value.trim() !== "" && paste.value !== roster.paste;

const readPaste = () => reading.read({ roster: paste.value }, paste.value);

/** All that the user has said which decides the teams. */
function inputs() {
  const players = reading.players().map((player) => Object.entries(player).filter(([, value]) => isSaid(value)).sort());
  return JSON.stringify([players, formValues()]);
}

const isSaid = (value) => value !== undefined && value !== false && (typeof value !== "object" || Object.keys(value).length > 0);

/** A step that makes teams of the paste and the table as they stand. */
function splitting(how) {
  return step(async () => {
    if (isPasteUnread()) await readPaste();
    await reading.checkPlayers();
    if (groupName() !== "") await openGroup(groupName()).catch(unlessForbidden);
    const request = { players: reading.players(), options: splitOptions() };
    await withGroup(request.options.group, () => how({ request, inputs: inputs(), unreadLines: roster.problems.length }));
    return "#result";
  });
}

// A key that may only read cannot make a group, and can still split.
function unlessForbidden(error) {
  if (error.status !== 403) throw error;
  byId("login").hidden = true;
}

const swap = step(async (one, other, selector) => {
  await rounds.swap(one, other);
  return selector;
});

const record = step(async (winner) => {
  if (rounds.shown().record) return "#record";
  const key = await openGroup(groupName());
  await withGroup(key, () => rounds.record(winner, key));
  return "#record";
});

const choose = step((place) => {
  evening.place = place;
  return "#tabs [aria-pressed=true]";
});

const pickColumn = step(async (heading, field, selector) => {
  await reading.pickColumn(heading, field);
  return selector;
});

function show() {
  const { entries, problems, notes, faults, columns, doubts } = roster;
  const shown = rounds.shown();
  byId("roster").hidden = entries.length + problems.length + notes.length === 0;
  showEntries(entries, faults, step(reading.remove));
  showProblems(problems, step(reading.retry), step(reading.dismiss));
  showColumns(columns, doubts, pickColumn);
  fillList("reading-notes", notes);
  byId("group-names").replaceChildren(...groupNames().map((value) => element("option", { value })));
  byId("guide").hidden = shown !== undefined;
  byId("result").hidden = byId("record").hidden = shown === undefined;
  if (shown !== undefined) {
    byId("round").textContent = say("round", { number: rounds.roundNumber() });
    byId("restart").hidden = evening.history.length === 0;
    byId("reroll").disabled = byId("swap-hint").hidden = shown.record !== undefined;
    byId("copy-all").hidden = evening.splits.length === 1;
    byId("chat-text").value = chatText(shown);
    showTabs(evening.splits.map((_, place) => rounds.title(place)), evening.place, choose);
    showSplit(shown, swap);
    showRecord(shown, record);
  }
  showEdits();
}

/** What changes with every letter that is typed. */
function showEdits() {
  const [key, recorded] = [keyOf(groupName()), rounds.shown()?.record];
  const isStale = evening.inputs !== inputs() || isPasteUnread();
  byId("example").hidden = paste.value !== "";
  byId("stale").hidden = !isStale;
  byId("result").classList.toggle("stale", isStale);
  byId("group-tools").hidden = key === null;
  byId("group-link").href = groupLink(key);
  byId("record-link").hidden = recorded === undefined;
  byId("record-link").href = groupLink(recorded?.key);
  byId("record-hint").textContent = recorded ? say("recorded") : say("record-hint", { group: groupName() || say("unnamed-group") });
  reading.saveRoster();
  remember("localStorage", "form", { paste: paste.value, values: formValues() });
  remember("sessionStorage", "evening", evening);
}

function listenToRoster() {
  const read = step(async () => {
    await readPaste();
    return "#roster";
  });
  byId("read").onclick = read;
  paste.oninput = (event) => event.inputType === "insertFromPaste" && read();
  byId("example").onclick = () => {
    paste.value = say("example-roster");
    read();
  };
  const readFile = step(async (file) => {
    await reading.read({ file: await base64(file) }, "");
    paste.value = "";
    return "#roster";
  });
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
  byId("accept").onclick = step(reading.acceptColumns);
  for (const field of document.querySelectorAll("[data-rereads]")) field.onchange = step(() => reading.readAgain());
}

function listenToTeams() {
  const split = splitting(rounds.split);
  byId("options").onsubmit = (event) => {
    event.preventDefault();
    split();
  };
  byId("resplit").onclick = split;
  onSingleTap(byId("reroll"), splitting(rounds.reroll));
  onSingleTap(byId("next"), splitting(rounds.nextRound));
  byId("restart").onclick = splitting(rounds.restart);
  byId("undo").onclick = step(rounds.undoRecord);
  byId("copy").onclick = copyShown;
  byId("copy-all").onclick = copyAll;
  byId("csv").onclick = saveCsv;
  byId("json").onclick = saveJson;
}

/** A link to this page may bring a group's key. */
const followLink = step(async () => {
  const key = location.hash.slice(1);
  if (key === "") return;
  history.replaceState(null, "", location.pathname + location.search);
  fields.group.value = await joinGroup(key);
});

startLanguage();
const form = recall("localStorage", "form");
paste.value = form?.paste ?? "";
restoreForm(form?.values ?? {});
redrawWith(show);
byId("language").onclick = step(async () => {
  switchLanguage();
  await rounds.reword();
  await reading.readAgain();
});
document.addEventListener("input", showEdits);
window.onhashchange = followLink;
listenToRoster();
listenToTeams();
show();
followLink();
