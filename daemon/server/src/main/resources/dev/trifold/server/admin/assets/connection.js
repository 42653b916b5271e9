// Says whether the page still hears from the daemon.

import { button, byId, fill, problem } from "./dom.js";
import { age, clock, secondsBetween } from "./format.js";
import { lake } from "./lake.js";

export const isSignedOut = () => lake.failure?.status === 401;

export function showConnection() {
  const { status, failure } = lake;
  document.body.classList.toggle("stale", Boolean(failure));
  fill(byId("uptime"), status && `up ${age(secondsBetween(status.started, status.now))} · as of ${clock(status.now)}`);
  fill(byId("connection"), failure && notice(failure, status && `last heard at ${clock(status.now)}`));
}

function notice(failure, lastHeard) {
  if (isSignedOut()) {
    const message =
      "The daemon is up, but this page's token is missing or no longer valid. Give a token as the password.";
    const box = problem("warning", "Sign in again", { message }, lastHeard);
    box.firstChild.append(button("Sign in", () => location.reload()));
    return box;
  }
  if (failure.status) return problem("failed", `The daemon answers with error ${failure.status}`, failure, lastHeard);
  if (failure.isUp) {
    const message = `${failure.message} The browser may be waiting for a new password, or the daemon may be overloaded.`;
    return problem("warning", "The daemon is up, but this page is out of date", { message }, lastHeard);
  }
  const message = `${failure.message} What you see may be out of date. The page keeps trying.`;
  return problem("failed", "The daemon does not answer", { message }, lastHeard);
}
