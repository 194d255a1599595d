/** Long polls that outlast a restart of the server. */

import { ok, ProblemError } from "./client.js";
import type { Client, Schemas } from "./client.js";
import type { operations } from "./schema.js";

/** Short enough for the idle timeouts of common proxies. */
const WAIT = "25s";
/** Milliseconds before each new try: about a minute in all. */
const PAUSES = [250, 500, 1000, 2000, 4000, 8000, 15_000, 15_000, 15_000];

interface Abortable {
  /** Ends the wait, by throwing the signal's reason. */
  signal?: AbortSignal;
}

type EventFilter = Omit<NonNullable<operations["get_events"]["parameters"]["query"]>, "wait">;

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
    const ticket = await insist(() => ok(client.GET("/v1/tickets/{id}", { params, signal })), signal);
    if (ticket.status !== "waiting") return ticket;
  }
}

/**
 * Every event that passes the filter, in order and once each, from the oldest that is kept or from
 * `after`. Keep the last `position` to go on from it later. A player token gets fewer fields.
 */
export async function* followEvents(
  client: Client,
  { signal, ...filter }: EventFilter & Abortable = {},
): AsyncGenerator<Schemas["Event"], never> {
  const params = { query: { ...filter, wait: WAIT } };
  for (;;) {
    const page = await insist(() => ok(client.GET("/v1/events", { params, signal })), signal);
    // The route can also answer with a stream, but only when asked for one.
    const { events, next } = page as { events: Schemas["Event"][]; next: number };
    yield* events;
    params.query.after = next;
  }
}

/** Repeats a read while the server is away or busy. */
async function insist<T>(read: () => Promise<T>, signal?: AbortSignal): Promise<T> {
  for (const pause of PAUSES) {
    try {
      return await read();
    } catch (error) {
      if (!mayPass(error)) throw error;
      await sleep(pause, signal);
    }
  }
  return read();
}

function mayPass(error: unknown): boolean {
  if (error instanceof ProblemError) return error.status === 429 || error.status > 500;
  // This is how `fetch` says that a connection failed.
  return error instanceof TypeError;
}

/** An abort ends it early, and then fails the next read. */
function sleep(milliseconds: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", wake);
      resolve();
    };
    const timer = setTimeout(wake, milliseconds);
    signal?.addEventListener("abort", wake);
  });
}
