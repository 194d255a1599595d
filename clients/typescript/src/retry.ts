/** Sends a request again while the server is away or busy, if that cannot do its work twice. */

import { ProblemError } from "./problem.js";

export type Fetch = (request: Request) => Promise<Response>;

/** The POSTs whose second copy changes nothing. */
const REPEATABLE =
  /\/v1\/(login|login\/refresh|tokens|(parties|lobbies)\/join|(matches|tickets|parties|lobbies|challenges)\/[^/]+\/(result|accept|heartbeat|rematch|invite))$/;
const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 5000;

export function withRetries(send: Fetch, retryFor: number): Fetch {
  return async (request) => {
    const mayRepeat = await isRepeatable(request);
    const pauses = new Pauses(retryFor, request.signal);
    for (;;) {
      let response: Response;
      try {
        response = await send(request.clone());
      } catch (error) {
        if (mayRepeat && isOutage(error) && (await pauses.next())) continue;
        throw error;
      }
      const isWorthRepeating =
        (mayRepeat && isAway(response.status)) || (await isRateLimited(response));
      const asked = Number(response.headers.get("retry-after")) * 1000;
      if (!(isWorthRepeating && (await pauses.next(asked || 0)))) return response;
      await response.body?.cancel();
    }
  };
}

/** Sends a write that is not repeatable. If its answer is lost, `find` looks for its effect first. */
export async function once<T>(
  retryFor: number,
  write: () => Promise<T>,
  find: () => Promise<T | null | undefined>,
): Promise<T> {
  const pauses = new Pauses(retryFor);
  for (;;) {
    try {
      return await write();
    } catch (error) {
      if (!(isOutage(error) && (await pauses.next()))) throw error;
      const found = await find();
      if (found) return found;
    }
  }
}

async function isRepeatable(request: Request): Promise<boolean> {
  const { pathname } = new URL(request.url);
  if (request.method !== "POST" || REPEATABLE.test(pathname)) return true;
  if (!pathname.endsWith("/v1/tickets")) return false;
  const ticket: unknown = await request.clone().json().catch(() => null);
  return ticket instanceof Object && "id" in ticket && Boolean(ticket.id);
}

/** A `TypeError` is how `fetch` says that a connection failed. */
function isOutage(error: unknown): boolean {
  return error instanceof TypeError || (error instanceof ProblemError && isAway(error.status));
}

function isAway(status: number): boolean {
  return status >= 502 && status <= 504;
}

/** A cooldown is also a 429, but one that the player has to be told of. */
async function isRateLimited(response: Response): Promise<boolean> {
  if (response.status !== 429) return false;
  const body: unknown = await response.clone().json().catch(() => null);
  return new ProblemError(response, body).kind !== "cooling-down";
}

/** Pauses that double, and differ between clients so that they do not all come back at once. */
class Pauses {
  #longest = FIRST_PAUSE_MS;
  #left: number;
  readonly #signal: AbortSignal | undefined;

  constructor(total: number, signal?: AbortSignal) {
    this.#left = total;
    this.#signal = signal;
  }

  /** Waits, or says that it is time to give up. */
  async next(least = 0): Promise<boolean> {
    const pause = least + this.#longest * (0.5 + Math.random() / 2);
    this.#longest = Math.min(this.#longest * 2, LONGEST_PAUSE_MS);
    this.#left -= pause;
    if (this.#left < 0) return false;
    this.#signal?.throwIfAborted();
    await new Promise<void>((resolve) => {
      const wake = () => {
        clearTimeout(timer);
        this.#signal?.removeEventListener("abort", wake);
        resolve();
      };
      const timer = setTimeout(wake, pause);
      this.#signal?.addEventListener("abort", wake);
    });
    this.#signal?.throwIfAborted();
    return true;
  }
}
