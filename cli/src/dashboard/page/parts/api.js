// Calls to the server, with the token of the printed address.

const given = new URLSearchParams(location.search).get("token");
if (given) {
  // Out of the address bar and the history, but still there for a reload or a new tab.
  // Only pages from this port can read it, and it is worth nothing once the server has ended.
  localStorage.setItem("token", given);
  history.replaceState(null, "", `/${location.hash}`);
}

let unanswered = 0;

/** @type {(path: string, init: RequestInit) => Promise<any>} */
async function call(path, init) {
  const headers = { authorization: `Bearer ${localStorage.getItem("token")}` };
  countUnanswered(1);
  try {
    const response = await fetch(`/api/${path}`, { ...init, headers }).catch(() => {
      throw new Error("Signet does not answer. Is `signet dashboard` still running?");
    });
    const body = await response.json();
    if (!response.ok) throw new Error([body.error, body.hint].filter(Boolean).join("\n"));
    return body;
  } finally {
    countUnanswered(-1);
  }
}

/** @param {number} change */
function countUnanswered(change) {
  unanswered += change;
  document.body.classList.toggle("waiting", unanswered > 0);
}

/** @type {<Name extends keyof Gets>(name: Name, query?: Record<string, string>) => Promise<Gets[Name]>} */
export const get = (name, query = {}) => call(`${name}?${new URLSearchParams(query)}`, {});

/** @type {<Name extends keyof Posts>(name: Name, body?: object) => Promise<Posts[Name]>} */
export const post = (name, body = {}) => call(name, { method: "POST", body: JSON.stringify(body) });
