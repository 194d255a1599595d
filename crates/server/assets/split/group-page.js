// A group's own page: its ratings and records, with undo and reset.

import { button, byId, copyText, element } from "./dom.js";
import { forgetGroup, groupLink, groupPath, loadGroup } from "./groups.js";
import { language, say, startLanguage, switchLanguage } from "./language.js";
import { call, post } from "./server.js";
import { redrawWith, step } from "./steps.js";
import { changeItem, ratingFigure } from "./teams.js";

const RECORDS_IN_A_PAGE = 50;

const key = location.hash.slice(1) || "none";
let group = null;
let skip = 0;

async function load(newSkip = skip) {
  group = await loadGroup(key, newSkip);
  skip = newSkip;
}

/** A handler that asks first, since the rows move under a second tap. */
function confirmed(question, work) {
  const run = step(work);
  return () => confirm(question) && run();
}

function playerRow({ id, rating, wins, draws, losses }) {
  const reset = confirmed(say("confirm-reset", { name: id }), async () => {
    await post(`${groupPath(key)}/resets`, { player: id });
    await load(0);
  });
  return element(
    "tr",
    {},
    element("td", {}, element("bdi", { className: "name" }, id)),
    element("td", { className: "number" }, ratingFigure(rating)),
    element("td", { className: "number muted" }, `${wins}-${draws}-${losses}`),
    element("td", { className: "number" }, Object.assign(button(say("reset"), reset), { ariaLabel: say("reset-of", { name: id }) })),
  );
}

function recordItem({ id, at, changes, reset }) {
  const undo = confirmed(say("confirm-undo"), async () => {
    await call("DELETE", `${groupPath(key)}/records/${encodeURIComponent(id)}`);
    await load();
  });
  const time = new Date(at).toLocaleString(language(), { dateStyle: "medium", timeStyle: "short" });
  const ranks = changes.map((change) => change.rank);
  const team = (number) => {
    const own = changes.filter((change) => change.team === number);
    const outcome = new Set(ranks).size === 1 ? say("draw") : own[0].rank === Math.min(...ranks) ? say("win") : say("loss");
    return element("div", {}, element("h3", {}, outcome), element("ul", { className: "changes" }, ...own.map(changeItem)));
  };
  const teams = [...new Set(changes.map((change) => change.team))].map(team);
  return element(
    "li",
    { className: "record" },
    element("div", { className: "row heading" }, element("time", { className: "muted", dateTime: at }, time), button(say("undo"), undo)),
    reset === undefined ? element("div", { className: "sides" }, ...teams) : element("p", {}, say("was-reset", { name: reset })),
  );
}

function show() {
  byId("group").hidden = group === null;
  if (group === null) return;
  byId("group-name").textContent = group.name ?? say("unnamed-group");
  byId("players").replaceChildren(...group.players.map(playerRow));
  byId("ratings").hidden = group.players.length === 0;
  byId("no-games").hidden = group.players.length > 0;
  byId("records").replaceChildren(...group.records.map(recordItem));
  byId("newer").hidden = skip === 0;
  byId("older").hidden = skip + group.records.length >= group.record_count;
  byId("delete").onclick = confirmed(say("confirm-delete"), async () => {
    await call("DELETE", groupPath(key));
    forgetGroup(key);
    location.assign("/split");
  });
}

startLanguage();
redrawWith(show);
// Looking needs no API key. One is asked for when a change is refused.
byId("login").hidden = true;
byId("language").onclick = step(switchLanguage);
byId("use").onclick = () => location.assign(`/split#${key}`);
byId("copy-link").onclick = () => copyText(byId("copy-link"), groupLink(key), say("copied"));
byId("newer").onclick = step(() => load(Math.max(0, skip - RECORDS_IN_A_PAGE)));
byId("older").onclick = step(() => load(skip + RECORDS_IN_A_PAGE));
window.onhashchange = () => location.reload();
step(load)();
