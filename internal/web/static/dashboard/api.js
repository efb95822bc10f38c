// Calls to the JSON API, and the dashboard's own addresses.

function query(parameters) {
  const pairs = Object.entries(parameters).flatMap(([name, value]) => [value].flat().filter(Boolean).map((each) => [name, each]));
  return pairs.length ? "?" + new URLSearchParams(pairs) : "";
}

const path = (parts) => [parts].flat().map(encodeURIComponent).join("/");

async function call(address, options) {
  const response = await fetch(address, options).catch(() => {
    throw new Error("the server does not answer: is 'sluice serve' running?");
  });
  const reply = await response.json();
  if (!response.ok) throw new Error(reply.error);
  return reply;
}

export const get = (parts, parameters = {}) => call(`/api/${path(parts)}${query(parameters)}`);

export const send = (parts, body, method = "POST") =>
  call(`/api/${path(parts)}`, { method, headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });

// to returns the address of a page of the dashboard.
export const to = (parts, parameters = {}) => `#/${path(parts)}${query(parameters)}`;

export const toRecord = (collection, key) => to(["collections", collection, "record"], { key });
