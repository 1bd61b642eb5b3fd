// Calls to the server. The key is the part of the link after the #.

export class Refusal extends Error {
  constructor(status, answer) {
    super(answer.error ?? `The server answered ${status}`);
    this.status = status;
    this.reasons = answer.reasons ?? [{ label: this.message }];
  }
}

export async function send(name, body, signal) {
  const headers = { Authorization: `Bearer ${encodeURIComponent(location.hash.slice(1))}` };
  const response = await fetch(`api/${name}`, { method: "POST", headers, body, signal });
  if (!response.ok) throw new Refusal(response.status, await response.json().catch(() => ({})));
  return response;
}

export const call = async (name, fields = {}, signal = undefined) =>
  (await send(name, JSON.stringify(fields), signal)).json();

export const problem = (error) => (error instanceof Refusal ? error.message : "The server cannot be reached");
