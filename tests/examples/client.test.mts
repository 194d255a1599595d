// The TypeScript client against a real server. test_clients.py starts one, and runs this.

import assert from "node:assert/strict";
import { test } from "node:test";

import { createClient, followEvents, ok, waitForTicket } from "evenmatch";
import type { Client } from "evenmatch";

const options = { baseUrl: process.env.EVENMATCH_URL ?? "", key: process.env.EVENMATCH_API_KEY };
const api = createClient(options);

const queue = (id: string) =>
  ok(api.POST("/v1/tickets", { body: { id, queue: "squads", players: [{ id }] } }));
const cancel = (id: string) => ok(api.DELETE("/v1/tickets/{id}", { params: { path: { id } } }));

/** A client whose first requests meet a dead connection, and then a proxy's error page. */
function unlucky(): Client {
  const mishaps = [
    () => Promise.reject(new TypeError("fetch failed")),
    () => Promise.resolve(new Response("<h1>Bad Gateway</h1>", { status: 502 })),
  ];
  return createClient({ ...options, fetch: (request) => mishaps.shift()?.() ?? fetch(request) });
}

await test("a refusal is thrown with its status and field", async () => {
  const body = { queue: "duel", players: [{ id: "" }] };
  const expected = { name: "ProblemError", status: 400, field: "players.0.id" };
  await assert.rejects(ok(api.POST("/v1/tickets", { body })), expected);
  await assert.rejects(waitForTicket(api, "no such ticket"), { status: 404 });
  await assert.rejects(ok(createClient({ ...options, key: "wrong" }).GET("/v1/queues")), {
    status: 401,
  });
});

await test("what the compiler refuses, the server refuses too", async () => {
  // @ts-expect-error A ticket needs its players.
  await assert.rejects(ok(api.POST("/v1/tickets", { body: { queue: "duel" } })), { status: 400 });
});

await test("a wait outlasts an outage, whatever the id holds", async () => {
  const { id } = await queue("수달 #1/2?");
  const waiting = waitForTicket(unlucky(), id);
  await cancel(id);
  assert.equal((await waiting).status, "cancelled");
});

await test("a wait ends when it is aborted", async () => {
  const { id } = await queue("patient");
  const signal = AbortSignal.timeout(50);
  await assert.rejects(waitForTicket(api, id, { signal }), { name: "TimeoutError" });
});

await test("events come once each, and can be resumed", async () => {
  await queue("fickle");
  const events = followEvents(unlucky(), { player: "fickle" });
  const { value: first } = await events.next();
  assert.equal(first.type, "ticket.queued");
  await cancel("fickle");
  for (const rest of [events, followEvents(api, { player: "fickle", after: first.position })]) {
    const { value: second } = await rest.next();
    assert.equal(second.type, "ticket.cancelled");
    assert.equal(second.ticket.id, "fickle");
  }
});
