import createFetchClient from "openapi-fetch";
import type { Client as FetchClient, ClientOptions } from "openapi-fetch";

import { withRetries } from "./retry.js";
import type { Fetch } from "./retry.js";
import type { components, paths } from "./schema.js";

export const RETRY_FOR_MS = 60_000;

/** The API's types by name, such as `Schemas["Ticket"]`. */
export type Schemas = components["schemas"];

/** Has `GET`, `POST`, `PUT`, `PATCH` and `DELETE`, which take the API's paths. */
export type Client = FetchClient<paths>;

export interface Connection extends ClientOptions {
  /** Where the server is, such as `http://127.0.0.1:7700`. */
  baseUrl: string;
  /** Milliseconds for which to try again while the server is away or busy. By default, a minute. */
  retryFor?: number;
}

export interface Options extends Connection {
  /** An API key, or on a player's own device their token. */
  key?: string | undefined;
}

export function createClient({ key, retryFor = RETRY_FOR_MS, ...options }: Options): Client {
  const send = fetchOf(options);
  const authorized: Fetch = (request) => send(key ? withSecret(request, key) : request);
  return createFetchClient<paths>({ ...options, fetch: withRetries(authorized, retryFor) });
}

/** The whole body is read here, so that a connection that breaks during it is tried again too. */
export function fetchOf(options: ClientOptions): Fetch {
  return async (request) => {
    const response = await (options.fetch ?? fetch)(request);
    const isJson = response.headers.get("content-type")?.includes("application/json");
    if (isJson) await response.clone().arrayBuffer();
    return response;
  };
}

export function withSecret(request: Request, secret: string): Request {
  request.headers.set("authorization", `Bearer ${secret}`);
  return request;
}
