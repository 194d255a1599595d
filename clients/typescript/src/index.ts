/** A client for evenmatch. Every path, parameter and body is typed from its OpenAPI document. */

export { createClient, ok, ProblemError } from "./client.js";
export type { Client, Options, Schemas } from "./client.js";
export { followEvents, waitForTicket } from "./polling.js";
export type { components, operations, paths } from "./schema.js";
