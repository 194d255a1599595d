/** Logging a player in, and keeping their token fresh. */

import { createClient, fetchOf, RETRY_FOR_MS, withSecret } from "./client.js";
import type { Connection, Schemas } from "./client.js";
import { Player, randomId } from "./player.js";
import { readEvents } from "./polling.js";
import { ignore, ok } from "./problem.js";
import type { Fetch } from "./retry.js";

export type Proof = Schemas["LoginRequest"];

/** What a backend's `POST /v1/tokens` gave, and for whom. */
export interface Grant {
  player: string;
  token: string;
}

/** A guest's proof. Its secret is made up once, and kept in the browser's storage. */
export function guest(
  storage: {
    getItem(key: string): string | null;
    setItem(key: string, value: string): void;
  } = localStorage,
): Proof {
  const secret = storage.getItem("evenmatch.guest") ?? randomId();
  storage.setItem("evenmatch.guest", secret);
  return { provider: "guest", secret };
}

/** Logs in. Give a function if the proof expires: it is called again when the login has ended. */
export function logIn(
  connection: Connection,
  proof: Proof | (() => Proof | Promise<Proof>),
): Promise<Player> {
  const api = createClient(connection);
  let login: Schemas["Login"] | undefined;
  return connect(connection, async () => {
    if (login) {
      const body = { refresh_token: login.refresh_token };
      const ended = ignore("unauthorized", "token-expired", "login-refused");
      login = await ok(api.POST("/v1/login/refresh", { body })).catch(ended);
    }
    login ??= await ok(
      api.POST("/v1/login", { body: typeof proof === "function" ? await proof() : proof }),
    );
    return login;
  });
}

/** For a game whose own backend hands out tokens. `getToken` is called again when one expires. */
export async function connect(
  connection: Connection,
  getToken: () => Promise<Grant>,
): Promise<Player> {
  const send = fetchOf(connection);
  let grant = await getToken();
  let renewal: Promise<void> | undefined;
  const renew = async () => {
    grant = await getToken();
  };
  // The server's refusal says when to renew, because a device's clock may be wrong.
  const authorized: Fetch = async (request) => {
    const used = grant;
    const response = await send(withSecret(request.clone(), used.token));
    if (response.status !== 401) return response;
    await response.body?.cancel();
    if (grant === used) await (renewal ??= renew().finally(() => (renewal = undefined)));
    return send(withSecret(request, grant.token));
  };
  const api = createClient({ ...connection, fetch: authorized });
  const { head } = await readEvents(api, { limit: 1 });
  return new Player(api, () => grant.player, head, connection.retryFor ?? RETRY_FOR_MS);
}
