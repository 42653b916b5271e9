// Calls the daemon's API.

const TIMEOUT_MS = 20000;
const HEALTH_TIMEOUT_MS = 5000;

/** Without any credentials that the address bar holds: fetch refuses them, and nobody should copy them. */
export const ROOT = new URL(".", location.origin + location.pathname).href;

/**
 * A failed call. Its status is 0 if the daemon gave no answer, though a proxy may have; isUp then says that the daemon
 * still answers at /health.
 */
export class ApiError extends Error {
  constructor(status, { code, message, remedy }, isUp = false) {
    super(message);
    Object.assign(this, { status, code, remedy, isUp });
  }
}

export async function call(path, method = "GET") {
  let response;
  try {
    response = await fetch(`${ROOT}api/v1/${path}`, { method, signal: AbortSignal.timeout(TIMEOUT_MS) });
  } catch (error) {
    throw error.name === "TimeoutError" ? await timeout() : new ApiError(0, { message: "The connection failed." });
  }
  const body = await response
    .text()
    .then((text) => JSON.parse(text, keepingDigits))
    .catch(() => null);
  if (response.ok && body) return body;
  if (body?.error?.message) throw new ApiError(response.status, body.error);
  const message = `The reply, with HTTP status ${response.status}, was cut short or is not the daemon's.`;
  throw new ApiError(response.status === 401 ? 401 : 0, { message });
}

/** A Hudi table's versions have more digits than a number holds. */
const keepingDigits = (key, value, parsed) => (value > Number.MAX_SAFE_INTEGER ? (parsed?.source ?? value) : value);

/** A browser holds back a 401 while it asks for a password, which looks like silence. /health needs no token. */
async function timeout() {
  const health = await fetch(`${ROOT}health`, { signal: AbortSignal.timeout(HEALTH_TIMEOUT_MS) }).catch(() => null);
  return new ApiError(0, { message: `No reply came in ${TIMEOUT_MS / 1000} s.` }, Boolean(health?.ok));
}
