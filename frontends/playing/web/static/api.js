// Calls to the table's Python, which may be on a server or in a Worker.

export class Refusal extends Error {
  constructor(status, answer) {
    super(answer.error ?? `The server answered ${status}`);
    this.status = status;
    this.reasons = answer.reasons ?? [{ label: this.message }];
  }
}

// The key is the part of the link after the #.
function overHttp(name, body, signal) {
  const headers = { Authorization: `Bearer ${encodeURIComponent(location.hash.slice(1))}` };
  return fetch(`api/${name}`, { method: "POST", headers, body, signal });
}

// A page that shows the table in a frame can give that frame a transport.
let transport = globalThis.frameElement?.transport ?? overHttp;

// A transport takes a call's name, its body (text or a file) and an AbortSignal, and promises a Response.
export function useTransport(other) {
  transport = other;
}

export async function send(name, body, signal) {
  const response = await transport(name, body, signal);
  if (!response.ok) throw new Refusal(response.status, await response.json().catch(() => ({})));
  return response;
}

export const call = async (name, fields = {}, signal = undefined) =>
  (await send(name, JSON.stringify(fields), signal)).json();

export const problem = (error) => (error instanceof Refusal ? error.message : "The server cannot be reached");
