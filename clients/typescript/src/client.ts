import createFetchClient from "openapi-fetch";
import type { Client as FetchClient, ClientOptions } from "openapi-fetch";

import type { components, paths } from "./schema.js";

/** The API's types by name, such as `Schemas["Ticket"]`. */
export type Schemas = components["schemas"];

/** Has `GET`, `POST`, `PUT` and `DELETE`, which take the API's paths. */
export type Client = FetchClient<paths>;

export interface Options extends ClientOptions {
  /** Where the server is, such as `http://127.0.0.1:7700`. */
  baseUrl: string;
  /** An API key, or on a player's own device their token. */
  key?: string | undefined;
}

export function createClient({ key, ...options }: Options): Client {
  const client = createFetchClient<paths>(options);
  if (key) {
    client.use({
      onRequest({ request }) {
        request.headers.set("authorization", `Bearer ${key}`);
      },
    });
  }
  return client;
}

/** A request that the server, or a proxy in front of it, refused. */
export class ProblemError extends Error {
  override readonly name = "ProblemError";
  /** The HTTP status. */
  readonly status: number;
  /** The field at fault, such as `players.0.rating`. */
  readonly field: string | undefined;
  /** Seconds after which the request may succeed. */
  readonly retryAfter: number | undefined;

  constructor(response: Response, body: unknown) {
    // A proxy answers with a page, or with nothing.
    const problem: Partial<Schemas["Problem"]> = typeof body === "object" && body ? body : {};
    super(problem.detail ?? `${String(response.status)} ${response.statusText}`);
    this.status = response.status;
    this.field = problem.field ?? undefined;
    this.retryAfter = problem.retry_after ?? undefined;
  }
}

/** The body of a call's answer. A refusal is thrown as a {@link ProblemError}. */
export async function ok<A extends Answer>(call: Promise<A>): Promise<Body<A>> {
  const { data, error, response } = await call;
  if (!response.ok) throw new ProblemError(response, error);
  return data as Body<A>;
}

interface Answer {
  data?: unknown;
  error?: unknown;
  response: Response;
}

type Body<A> = A extends { data: infer T } ? T : never;
