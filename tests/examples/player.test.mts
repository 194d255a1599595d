// The TypeScript client as a player's device. test_clients.py starts a server, and runs this.

import assert from "node:assert/strict";
import { test } from "node:test";

import { connect, createClient, logIn, NoMatchError, ok } from "evenmatch";

const baseUrl = process.env.EVENMATCH_URL ?? "";
const admin = createClient({ baseUrl, key: process.env.EVENMATCH_API_KEY });

const proof = () => ({ provider: "guest", secret: crypto.randomUUID() });
const guest = () => logIn({ baseUrl }, proof());

/** A guest whose first write to each address reaches the server, but loses its answer. */
function unlucky() {
  const seen = new Set<string>();
  const losing = async (request: Request) => {
    const response = await fetch(request);
    if (request.method === "GET" || seen.has(request.url)) return response;
    seen.add(request.url);
    throw new TypeError("fetch failed");
  };
  return logIn({ baseUrl, fetch: losing }, proof());
}

await test("lost answers do nothing twice", async () => {
  const [ana, bo, cy, di] = await Promise.all([unlucky(), unlucky(), unlucky(), unlucky()]);
  const party = await ana.createParty();
  await bo.joinParty(party.code ?? "", { roles: ["healer"] });
  const waits = [bo.waitForMatch(), cy.findMatch("duo"), di.findMatch("duo")];
  await ana.queueParty(party, "duo");
  const [match, ...others] = await Promise.all([ana.waitForMatch(), ...waits]);
  assert.ok(others.every(({ id }) => id === match.id));
  assert.equal((await ana.reportWinner(match, ana.id)).status, "pending");
  assert.equal((await cy.reportWinner(match, ana.id)).status, "finished");
  assert.equal((await bo.standing("duo"))?.wins, 1);

  await bo.leaveParty(party);
  await di.acceptChallenge(await cy.challenge({ queue: "duel", player: di.id }));
  const duel = await cy.waitForMatch();
  await cy.reportWinner(duel, di.id);
  await Promise.all([cy.rematch(duel), di.rematch(duel)]);
  assert.notEqual((await di.waitForMatch()).id, duel.id);
});

await test("an ended token is renewed once, and events go on where they stopped", async () => {
  let asked = 0;
  const ana = await connect({ baseUrl }, async () => {
    asked++;
    const { token } = await ok(admin.POST("/v1/tokens", { body: { player: "ana" } }));
    return { player: "ana", token };
  });
  const [bo, ticket] = [await guest(), await ana.queue("duel")];
  assert.equal((await ana.events().next()).value.type, "ticket.queued");
  await ok(admin.POST("/v1/tokens/rotate"));
  await Promise.all([ana.cancel(ticket), ana.rooms(), bo.rooms()]);
  assert.equal((await ana.events().next()).value.type, "ticket.cancelled");
  assert.equal(asked, 2);
});

await test("an abort cancels the ticket, and a cooldown is not waited out", async () => {
  const [ana, bo] = [await guest(), await guest()];
  const stop = new AbortController();
  const search = ana.findMatch("duel", { signal: stop.signal });
  await assert.rejects(bo.findMatch("duel", { accept: () => false }), NoMatchError);
  await assert.rejects(bo.queue("duel"), { kind: "cooling-down" });
  stop.abort();
  await assert.rejects(search, { name: "AbortError" });
  const { ticket } = await ok(admin.GET("/v1/players/{id}", { params: { path: { id: ana.id } } }));
  assert.equal(ticket?.status, "cancelled");
});
