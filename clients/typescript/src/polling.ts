/** Long polls, which outlast a restart of the server because the client tries again. */

import type { Client, Schemas } from "./client.js";
import { ok } from "./problem.js";
import type { operations } from "./schema.js";

/** Short enough for the idle timeouts of common proxies. */
export const WAIT = "25s";

export interface Abortable {
  /** Ends the wait, by throwing the signal's reason. */
  signal?: AbortSignal;
}

type EventQuery = NonNullable<operations["get_events"]["parameters"]["query"]>;

/**
 * The ticket, once it is no longer `waiting`. If it is `proposed`, accept or decline its match and
 * wait again. Waiting counts as the ticket's heartbeat.
 */
export async function waitForTicket(
  client: Client,
  id: string,
  { signal }: Abortable = {},
): Promise<Schemas["Ticket"]> {
  const params = { path: { id }, query: { wait: WAIT } };
  for (;;) {
    const ticket = await ok(client.GET("/v1/tickets/{id}", { params, signal }));
    if (ticket.status !== "waiting") return ticket;
  }
}

/**
 * Every event that passes the filter, in order and once each, from the oldest that is kept or from
 * `after`. Keep the last `position` to go on from it later. A player token gets fewer fields.
 */
export async function* followEvents(
  client: Client,
  { signal, ...filter }: Omit<EventQuery, "wait"> & Abortable = {},
): AsyncGenerator<Schemas["Event"], never> {
  const query = { ...filter, wait: WAIT };
  for (;;) {
    const { events, next } = await readEvents(client, query, signal);
    yield* events as Schemas["Event"][];
    query.after = next;
  }
}

export async function readEvents(
  client: Client,
  query: EventQuery,
  signal?: AbortSignal,
): Promise<Schemas["EventPage"]> {
  // The route can also answer with a stream, but only when asked for one.
  return (await ok(client.GET("/v1/events", { params: { query }, signal }))) as Schemas["EventPage"];
}
