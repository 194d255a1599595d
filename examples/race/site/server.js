// Calls to evenmatch, as a guest. A game with a bundler would use the TypeScript client instead.

const LONGEST_RETRY_SECONDS = 10;

let token;

/** Gives the player's id. The same secret is always the same player. */
export async function logIn() {
  localStorage.secret ??= crypto.getRandomValues(new Uint32Array(4)).join("-").padEnd(16, "-");
  const login = await answerOf(
    send("POST", "login", { provider: "guest", secret: localStorage.secret }),
  );
  token = login.token;
  return login.player;
}

/** The answer's JSON. A refusal is thrown, with its `status`. */
export async function call(method, path, body) {
  const response = await send(method, path, body);
  if (response.status !== 401) return answerOf(response);
  await logIn();
  return answerOf(send(method, path, body));
}

/** Calls `onNews` at each event of these types, and whenever the stream opens again. */
export function listen(types, onNews) {
  const stream = new EventSource(`/v1/events?access_token=${token}`);
  for (const type of ["open", ...types]) stream.addEventListener(type, onNews);
  // The browser reconnects by itself, unless it is refused because the token has expired.
  stream.onerror = () => {
    if (stream.readyState !== EventSource.CLOSED) return;
    const reopen = () => listen(types, onNews);
    setTimeout(() => logIn().then(reopen, reopen), 1000);
  };
}

/** A request that came too soon did nothing, so it is sent again when the server says. */
async function send(method, path, body) {
  const headers = { "content-type": "application/json" };
  if (token) headers.authorization = `Bearer ${token}`;
  const response = await fetch(`/v1/${path}`, { method, headers, body: JSON.stringify(body) });
  const seconds = Number(response.headers.get("retry-after"));
  if (response.status !== 429 || seconds > LONGEST_RETRY_SECONDS) return response;
  await new Promise((resume) => setTimeout(resume, seconds * 1000));
  return send(method, path, body);
}

async function answerOf(sent) {
  const response = await sent;
  const body = await response.json();
  if (!response.ok) throw Object.assign(new Error(body.detail), { status: response.status });
  return body;
}
