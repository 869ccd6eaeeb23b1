// Calls to the server. Ids have 64 bits and decimals any number, so a number that JavaScript would change keeps its text.

export class Exact {
  constructor(text) { this.text = text; }
  [Symbol.toPrimitive](hint) { return hint === 'number' ? Number(this.text) : this.text; }
  toJSON() { return JSON.rawJSON(this.text); }
}

export function parse(text) {
  return JSON.parse(text, (key, value, context) =>
    typeof value === 'number' && context && context.source !== String(value) ? new Exact(context.source) : value);
}

/** Throws an error with the refusal's code, line and column. */
export async function call(method, path, body, signal) {
  // A page that was opened with a password in its address cannot fetch relative to that.
  const response = await fetch(url(path), { method, signal, body: body && JSON.stringify(body) });
  const content = parse(await response.text());
  if (!response.ok) {
    throw Object.assign(new Error(), content.error);
  }
  return content;
}

export const url = path => new URL(path, location.origin + location.pathname);

export const pathOf = name => 'queries/' + encodeURIComponent(name);
