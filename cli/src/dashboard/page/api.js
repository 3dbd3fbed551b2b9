// Calls to the server, with the token of the printed address.

const given = new URLSearchParams(location.search).get("token");
if (given) {
  // Out of the address bar and the history, but still there after a reload.
  sessionStorage.setItem("token", given);
  history.replaceState(null, "", `/${location.hash}`);
}

/**
 * @template T
 * @param {string} path
 * @param {RequestInit} init
 * @returns {Promise<T>}
 */
async function call(path, init) {
  const headers = { authorization: `Bearer ${sessionStorage.getItem("token")}` };
  const response = await fetch(`/api/${path}`, { ...init, headers }).catch(() => {
    throw new Error("Signet does not answer. Is `signet dashboard` still running?");
  });
  const body = await response.json();
  if (!response.ok) throw new Error([body.error, body.hint].filter(Boolean).join("\n"));
  return body;
}

/**
 * @template T
 * @param {string} path
 * @param {Record<string, string>} [query]
 * @returns {Promise<T>}
 */
export const get = (path, query = {}) => call(`${path}?${new URLSearchParams(query)}`, {});

/**
 * @template T
 * @param {string} path
 * @param {object} body
 * @returns {Promise<T>}
 */
export const post = (path, body) => call(path, { method: "POST", body: JSON.stringify(body) });

/**
 * @typedef {object} Overview
 * @property {{id: string, title: string}[]} harnesses
 * @property {string[]} agents
 * @property {string[]} skills
 * @property {string} project The folder in which the dashboard was started.
 */
