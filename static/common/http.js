export const UNREACHABLE = "Galley cannot be reached.";

/** Read the CSRF token anew for each request: signing in again in another tab changes it. */
export const csrfToken = () => document.cookie.match(/(?:^|; )galley_csrf=([^;]*)/)?.[1] ?? "";

function send(url, fields, signal, keepalive = false) {
  const headers = { "X-CSRFToken": csrfToken(), "HX-Request": "true" };
  return fetch(url, { method: "POST", body: new URLSearchParams(fields), headers, signal, keepalive });
}

/** Post from a page that is closing. Return false if the fields are more than a browser would still send. */
export function postOnLeaving(url, fields) {
  const fits = String(new URLSearchParams(fields)).length < 60_000;
  if (fits) send(url, fields, undefined, true).catch(() => {});
  return fits;
}

/** Yield an event for each JSON line of a reply. A failure is an event too; an abort just ends the stream. */
export async function* stream(url, fields, signal) {
  try {
    const response = await send(url, fields, signal);
    if (!response.ok) {
      yield { error: messageOf(response.status, response.headers.get("Content-Type"), await response.text()) };
      return;
    }
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let rest = "";
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
      const lines = (rest + read.value).split("\n");
      rest = lines.pop();
      yield* lines.map((line) => JSON.parse(line));
    }
  } catch {
    if (!signal.aborted) yield { error: UNREACHABLE };
  }
}

/** Post form fields. An unreachable server is a reply too, with status 0. */
export async function post(url, fields) {
  try {
    const response = await send(url, fields, AbortSignal.timeout(30_000));
    const type = response.headers.get("Content-Type") ?? "";
    const { ok, status } = response;
    if (type.includes("json")) return { ok, status, data: await response.json() };
    if (ok) return { ok, status, html: await response.text() };
    return { ok, status, message: messageOf(status, type, await response.text()) };
  } catch {
    return { ok: false, status: 0, message: UNREACHABLE };
  }
}

/** Return the message for a failure. Galley's own are plain text; anything else is a proxy's page, or no reply. */
export function messageOf(status, type, text) {
  return status && type?.startsWith("text/plain") ? text : UNREACHABLE;
}

/** Send an htmx request. It never rejects: htmx's events report failures, and a replaced request is not one. */
export const load = (method, url, options) => htmx.ajax(method, url, options).catch(() => {});
