/** What one player does: queue, form a party, challenge, report and follow their events. */

import type { Client, Schemas } from "./client.js";
import { readEvents, WAIT } from "./polling.js";
import type { Abortable } from "./polling.js";
import { ignore, ok } from "./problem.js";
import { once } from "./retry.js";

export type Match = Schemas["MatchView"];
export type Room = Schemas["Room"];
export type Settled = Omit<Schemas["Settled"], "changes"> & { changes: Schemas["VisibleChange"][] };
export type Ticket = Schemas["Ticket"];
export type Wishes = Schemas["WishesInput"];
/** Which fields an event has depends on its `type`. */
export type PlayerEvent = Schemas["VisibleEvent"] & Partial<Schemas["RoomEvent"]>;

export interface Waiting extends Abortable {
  /** Asks the player about a match that has a ready check. Without it, every match is accepted. */
  accept?: (match: Match) => boolean | Promise<boolean>;
}

/** A ticket ended with no match. Its `status` and `reason_code` say why. */
export class NoMatchError extends Error {
  override readonly name = "NoMatchError";
  readonly ticket: Ticket;

  constructor(ticket: Ticket) {
    super(ticket.reason ?? `the ticket is ${ticket.status}`);
    this.ticket = ticket;
  }
}

/** A player who has logged in. `logIn` and `connect` make one. */
export class Player {
  /** Every route, called with the player's token. */
  readonly api: Client;
  readonly #id: () => string;
  readonly #retryFor: number;
  #position: number;

  constructor(api: Client, id: () => string, position: number, retryFor: number) {
    this.api = api;
    this.#id = id;
    this.#position = position;
    this.#retryFor = retryFor;
  }

  get id(): string {
    return this.#id();
  }

  /** Queues alone, and gives the match once it is ready. An abort cancels the ticket. */
  async findMatch(queue: string, options: Waiting & { wishes?: Wishes } = {}): Promise<Match> {
    const ticket = await this.queue(queue, options.wishes);
    try {
      return await this.#follow(ticket.id, options);
    } catch (error) {
      if (options.signal?.aborted) await this.cancel(ticket).catch(ignore("too-late"));
      throw error;
    }
  }

  /**
   * The match that the player has yet to play, once there is one: from a ticket, their party, a
   * challenge, a rematch, a lobby or a set. It also finds a running match again after a crash.
   */
  async waitForMatch(options: Waiting = {}): Promise<Match> {
    const { signal } = options;
    let after = (await readEvents(this.api, { limit: 1 }, signal)).head;
    for (;;) {
      const { ticket, match } = await ok(this.api.GET("/v1/players/{id}", { ...at(this), signal }));
      if (ticket?.status === "waiting" || ticket?.status === "proposed") {
        return this.#follow(ticket.id, options);
      }
      const hasReported = match?.reports?.some((report) => report.player === this.id);
      if (match?.status === "ready" && !hasReported) return match;
      after = (await readEvents(this.api, { after, wait: WAIT }, signal)).next;
    }
  }

  async #follow(id: string, { signal, accept = () => true }: Waiting): Promise<Match> {
    const params = { path: { id }, query: { wait: WAIT } };
    for (;;) {
      const ticket = await ok(this.api.GET("/v1/tickets/{id}", { params, signal }));
      const { status, match } = ticket;
      if (status === "matched" && match) return match;
      if (status !== "waiting" && status !== "proposed") throw new NoMatchError(ticket);
      if (match?.status === "proposed" && !match.accepted?.includes(this.id)) {
        const answer = (await unlessAborted(accept(match), signal)) ? "accept" : "decline";
        // If the match has fallen apart meanwhile, the ticket says what comes next.
        await ok(this.api.POST(`/v1/matches/{id}/${answer}`, { ...at(match), body: {} })).catch(
          ignore("wrong-match-status"),
        );
      }
    }
  }

  /** Queues alone. */
  queue(queue: string, wishes: Wishes = {}): Promise<Ticket> {
    const player = { ...wishes, crossplay: wishes.crossplay ?? undefined, id: this.id };
    const body = { id: randomId(), queue, players: [player] };
    return ok(this.api.POST("/v1/tickets", { body }));
  }

  cancel(ticket: Named): Promise<Ticket> {
    return ok(this.api.DELETE("/v1/tickets/{id}", at(ticket)));
  }

  /** Reports that the team of this player won, or for `null` a draw. */
  reportWinner(match: Match, winner: string | null): Promise<Settled> {
    const won = match.teams.map((team) => team.players.some(({ id }) => id === winner));
    if (winner !== null && !won.includes(true)) {
      return Promise.reject(new RangeError(`${winner} is not in ${match.id}`));
    }
    return this.report(match, { ranks: won.map((has) => (has || winner === null ? 1 : 2)) });
  }

  /** Reports `ranks` or `scores`, in the match's order of teams. */
  report(match: Named, body: Schemas["ResultRequest"]): Promise<Settled> {
    return ok(this.api.POST("/v1/matches/{id}/result", { ...at(match), body }));
  }

  /** Offers a rematch, or accepts the offer of one. `waitForMatch` then gives it. */
  rematch(match: Named, body: Schemas["RematchRequest"] = {}): Promise<Room> {
    return ok(this.api.POST("/v1/matches/{id}/rematch", { ...at(match), body }));
  }

  challenge(body: Schemas["ChallengeRequest"]): Promise<Room> {
    const write = () => ok(this.api.POST("/v1/challenges", { body }));
    return once(this.#retryFor, write, async () => {
      const { lobby } = await this.rooms();
      return lobby?.kind === "challenge" ? lobby : undefined;
    });
  }

  acceptChallenge(challenge: Named): Promise<Room> {
    return ok(this.api.POST("/v1/challenges/{id}/accept", { ...at(challenge), body: {} }));
  }

  /** Forms a party. Others join it by its `code`. */
  createParty(body: Schemas["PartyRequest"] = {}): Promise<Room> {
    const write = () => ok(this.api.POST("/v1/parties", { body }));
    return once(this.#retryFor, write, async () => (await this.rooms()).party);
  }

  joinParty(code: string, wishes?: Wishes): Promise<Room> {
    return ok(this.api.POST("/v1/parties/join", { body: { code, wishes } }));
  }

  async leaveParty(party: Named): Promise<void> {
    const write = () => ok(this.api.POST("/v1/parties/{id}/leave", at(party))).then(() => true);
    await once(this.#retryFor, write, async () => (await this.rooms()).party?.id !== party.id);
  }

  /** Queues the party that this player leads. Every member then calls `waitForMatch`. */
  async queueParty(party: Named, queue: string): Promise<Ticket> {
    const newest = async () => (await ok(this.api.GET("/v1/players/{id}", at(this)))).ticket;
    const before = await newest();
    const write = () =>
      ok(this.api.POST("/v1/parties/{id}/ticket", { ...at(party), body: { queue } }));
    return once(this.#retryFor, write, async () => {
      const ticket = await newest();
      return ticket?.id === before?.id ? undefined : ticket;
    });
  }

  /** The player's party, their lobby or challenge, and their invitations. */
  rooms(): Promise<Schemas["PlayerRooms"]> {
    return ok(this.api.GET("/v1/players/{id}/rooms", at(this)));
  }

  /** The player's rank, or `undefined` before their first game. */
  async standing(ladder: string): Promise<Schemas["PlayerStanding"] | undefined> {
    const params = { path: { ladder, id: this.id } };
    const read = this.api.GET("/v1/ladders/{ladder}/players/{id}", { params });
    return ok(read).catch(ignore("not-found"));
  }

  /**
   * The player's events since the login, in order and once each. A second loop goes on where the
   * first stopped. Following them keeps the player's place in a party.
   */
  async *events({ signal }: Abortable = {}): AsyncGenerator<PlayerEvent, never> {
    for (;;) {
      const page = await readEvents(this.api, { after: this.#position, wait: WAIT }, signal);
      for (const event of page.events as PlayerEvent[]) {
        this.#position = event.position;
        yield event;
      }
      this.#position = page.next;
    }
  }
}

interface Named {
  id: string;
}

/** Not `randomUUID`, which a page lacks unless it came by HTTPS. */
export function randomId(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

function at({ id }: Named) {
  return { params: { path: { id } } };
}

/** The player may never answer a dialog that an abort has closed. */
async function unlessAborted<T>(answer: T | Promise<T>, signal?: AbortSignal): Promise<T> {
  signal?.throwIfAborted();
  let abort = () => undefined;
  const aborted = new Promise<never>((_, reject) => {
    abort = () => {
      reject(signal?.reason as Error);
    };
    signal?.addEventListener("abort", abort);
  });
  try {
    return await Promise.race([answer, aborted]);
  } finally {
    signal?.removeEventListener("abort", abort);
  }
}
