// Queues two players, waits for their match, and reports who won. Start `evenmatch serve`, then:
//
//     cd clients/typescript && npm ci && npm run example

import { createClient, ok, waitForTicket } from "evenmatch";

const api = createClient({
  baseUrl: process.env.EVENMATCH_URL ?? "http://127.0.0.1:7700",
  key: process.env.EVENMATCH_API_KEY,
});

// A ticket that states no rating uses the stored one.
const queue = (id: string) =>
  ok(api.POST("/v1/tickets", { body: { queue: "duel", players: [{ id }] } }));
const ticket = await queue("ana");
await queue("bo");

const { status, match } = await waitForTicket(api, ticket.id);
if (status !== "matched" || !match) throw new Error(`the ticket is ${status}`);

// Ranks go in the match's order of teams. Ana wins.
const ranks = match.teams.map((team) => (team.players[0]?.id === "ana" ? 1 : 2));
const { changes } = await ok(
  api.POST("/v1/matches/{id}/result", { params: { path: { id: match.id } }, body: { ranks } }),
);

for (const { id, rating } of changes) {
  console.log(`${id}: ${rating.before.toFixed(0)} -> ${rating.after.toFixed(0)}`);
}
