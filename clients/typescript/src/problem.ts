/** Refusals, as exceptions. */

import type { components } from "./schema.js";

type Problem = components["schemas"]["Problem"];

/** A request that the server, or a proxy in front of it, refused. */
export class ProblemError extends Error {
  override readonly name = "ProblemError";
  /** The HTTP status. */
  readonly status: number;
  /** The last part of the problem's `type`, such as `already-queued`. */
  readonly kind: string | undefined;
  /** The field at fault, such as `players.0.rating`. */
  readonly field: string | undefined;
  /** Seconds after which the request may succeed. */
  readonly retryAfter: number | undefined;
  /** The whole document, with fields such as `ticket_id`. */
  readonly problem: Partial<Problem>;

  constructor(response: Response, body: unknown) {
    // A proxy answers with a page, or with nothing.
    const problem: Partial<Problem> = typeof body === "object" && body ? body : {};
    super(problem.detail ?? `${String(response.status)} ${response.statusText}`);
    this.status = response.status;
    this.kind = problem.type?.split(":").at(-1);
    this.field = problem.field ?? undefined;
    this.retryAfter = problem.retry_after ?? undefined;
    this.problem = problem;
  }
}

/** The body of a call's answer. A refusal is thrown as a {@link ProblemError}. */
export async function ok<A extends Answer>(call: Promise<A>): Promise<Body<A>> {
  const { data, error, response } = await call;
  if (!response.ok) throw new ProblemError(response, error);
  return data as Body<A>;
}

/** For `catch`: gives `undefined` for a refusal of one of these kinds, and throws anything else. */
export function ignore(...kinds: string[]): (error: unknown) => undefined {
  return (error) => {
    if (!(error instanceof ProblemError && kinds.includes(error.kind ?? ""))) throw error;
  };
}

interface Answer {
  data?: unknown;
  error?: unknown;
  response: Response;
}

type Body<A> = A extends { data: infer T } ? T : never;
