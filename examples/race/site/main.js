// The server holds all the state. After each event or click the page reads it again and shows it,
// so a reload or a lost connection needs no code of its own.

import { play } from "./board.js";
import { call, listen, logIn } from "./server.js";

const QUEUE = "race";
const HEARTBEAT_MS = 10_000;
const NEWS = [
  "ticket.cancelled",
  "ticket.expired",
  "match.ready",
  "match.reported",
  "match.disputed",
  "match.finished",
  "match.aborted",
  "challenge.changed",
];

const element = (id) => document.getElementById(id);
const me = await logIn().catch((error) => {
  element("trouble").textContent = error.message;
  throw error;
});
/** The waiting ticket, the newest match, and the match that is on the board. */
let ticket, match, boardOf;
let work = Promise.resolve();
let waitingActions = 0;

/** Does one thing at a time, and after the last of them shows where things stand. */
function act(action) {
  waitingActions++;
  work = work
    .then(async () => {
      if (action) {
        element("trouble").textContent = "";
        await action();
      }
    })
    .catch(complain)
    .then(() => --waitingActions === 0 && refresh())
    .catch(complain);
}

function complain(error) {
  element("trouble").textContent = error.message;
}

function report(hasWon) {
  const ranks = match.teams.map((team) => ((team.players[0].id === me) === hasWon ? 1 : 2));
  return call("POST", `matches/${match.id}/result`, { ranks });
}

async function refresh() {
  const presence = await call("GET", `players/${me}`);
  ticket = presence.ticket?.status === "waiting" ? presence.ticket : null;
  match = presence.match ?? (match && (await call("GET", `matches/${match.id}`)));
  // The rival has finished first. Agreeing makes the result count at once.
  if (isRunning() && match.reports.length > 0) {
    await report(false);
    return refresh();
  }
  show(await call("GET", `players/${me}/rooms`));
  if (!ticket && !isRunning()) await showRanks();
}

function isRunning() {
  return match?.status === "ready" && !match.reports.some((report) => report.player === me);
}

function show(rooms) {
  const running = isRunning();
  const [hasOffered, isInvited] = [Boolean(rooms.lobby), rooms.invitations.length > 0];
  if (running && boardOf !== match.id) {
    boardOf = match.id;
    play(element("board"), Date.parse(match.at), () => act(() => isRunning() && report(true)));
  }
  element("board").hidden = element("concede").hidden = !running;
  element("cancel").hidden = !ticket;
  element("find").hidden = Boolean(ticket) || running;
  element("rematch").hidden = Boolean(ticket) || match?.status !== "finished" || hasOffered;
  element("rematch").textContent = isInvited ? "Accept the rematch" : "Rematch";
  element("status").textContent = ticket
    ? "Looking for a rival… Open this page in another browser to play yourself."
    : hasOffered
      ? "Waiting for your rival to accept…"
      : describeMatch();
}

function describeMatch() {
  if (!match) return "Ready when you are.";
  const own = match.teams.findIndex((team) => team.players[0].id === me);
  if (isRunning()) return `Go! You are racing ${nameOf(match.teams[1 - own].players[0].id)}.`;
  if (match.status === "finished") return match.ranks[own] === 1 ? "You won!" : "You lost.";
  if (match.status === "ready") return "Finished. Waiting for your rival to agree…";
  if (match.status === "disputed") return "You both claimed the win, so it does not count.";
  return "The race was called off.";
}

async function showRanks() {
  const own = await call("GET", `ladders/${QUEUE}/players/${me}`).catch((error) => {
    if (error.status !== 404) throw error;
  });
  element("rank").textContent = rankOf(own);
  const { players } = await call("GET", `ladders/${QUEUE}/leaderboard?limit=10`);
  const rows = players.map((player) => {
    const row = document.createElement("li");
    row.textContent = `${nameOf(player.id)}: ${rankOf(player)}`;
    row.classList.toggle("own", player.id === me);
    return row;
  });
  element("leaders").replaceChildren(...rows);
}

function nameOf(player) {
  return `Guest ${player.slice(-4)}`;
}

function rankOf(standing) {
  if (!standing?.tier) return "Unranked";
  return `${[standing.tier, standing.division].join(" ").trim()}, ${standing.points} points`;
}

const actions = {
  find: () => call("POST", "tickets", { queue: QUEUE, players: [{ id: me }] }),
  cancel: () => ticket && call("DELETE", `tickets/${ticket.id}`),
  concede: () => isRunning() && report(false),
  rematch: () => call("POST", `matches/${match.id}/rematch`, { rated: true }),
};
for (const [id, action] of Object.entries(actions)) element(id).onclick = () => act(action);
element("name").textContent = nameOf(me);
setInterval(() => ticket && act(() => ticket && call("POST", `tickets/${ticket.id}/heartbeat`)), HEARTBEAT_MS);
listen(NEWS, () => act());
