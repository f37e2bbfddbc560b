// Calls to the server. Addresses are relative, so that a proxy may put it under any path.

export class Refusal extends Error {
  constructor(status, body) {
    super(body.error ?? `the server answered ${status}.`);
    Object.assign(this, { status, body });
  }
}

export const hasToken = () => sessionStorage.getItem("token") !== null;
export const setToken = (token) => sessionStorage.setItem("token", token);

async function call(address, options = {}) {
  const token = sessionStorage.getItem("token");
  // A header holds bytes, one a character.
  const bytes = token && String.fromCharCode(...new TextEncoder().encode(token));
  const headers = token ? { Authorization: `Bearer ${bytes}` } : {};
  const response = await fetch(address, { ...options, headers }).catch(() => {
    throw new Refusal(0, { error: "the server cannot be reached. Is it still running?" });
  });
  const body = await response.json().catch(() => ({}));
  if (body.build) document.getElementById("build").textContent = `Build ${body.build}`;
  if (!response.ok) throw new Refusal(response.status, body);
  return body;
}

export const get = (path, parameters = {}) => call(`v1/${path}?${new URLSearchParams(parameters)}`);
export const post = (path, body) => call(`v1/${path}`, { method: "POST", body: JSON.stringify(body) });
