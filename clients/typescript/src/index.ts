/** A client for evenmatch. Every path, parameter and body is typed from its OpenAPI document. */

export { createClient } from "./client.js";
export type { Client, Connection, Options, Schemas } from "./client.js";
export { connect, guest, logIn } from "./login.js";
export type { Grant, Proof } from "./login.js";
export { NoMatchError } from "./player.js";
export type { Match, Player, PlayerEvent, Room, Settled, Ticket, Waiting, Wishes } from "./player.js";
export { followEvents, waitForTicket } from "./polling.js";
export { ok, ProblemError } from "./problem.js";
export type { components, operations, paths } from "./schema.js";
