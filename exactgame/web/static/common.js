// What the page's parts share: finding and making elements, and asking the server.

export const $ = (id) => document.getElementById(id);

/** Strings among `children` become text, never markup. */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** Shows HTML that the package rendered. */
export function display(holder, html) {
  holder.innerHTML = html;
  for (const element of holder.querySelectorAll("[data-style]")) {
    element.style.cssText = element.dataset.style;
  }
}

/** The response to a form or a file. Throws an Error for the user, with its `cell` if any. */
export async function ask(job, given, signal) {
  const isFile = given instanceof Blob;
  let response;
  try {
    response = await fetch(`/api/${job}`, {
      method: "POST",
      headers: { "Content-Type": isFile ? "application/octet-stream" : "application/json" },
      body: isFile ? given : JSON.stringify(given),
      signal,
    });
  } catch {
    throw new Error("exactgame is not answering. Start it again with: exactgame serve");
  }
  if (response.ok) return response;
  const { error, cell } = await response.json();
  throw Object.assign(new Error(error), { cell });
}

/** An `ask` for JSON that drops its last request: that one's promise never settles. */
export function latestOnly() {
  let controller;
  const cancel = () => controller?.abort();
  async function askLatest(job, given) {
    cancel();
    const { signal } = (controller = new AbortController());
    const reply = ask(job, given, signal).then((response) => response.json());
    await Promise.allSettled([reply]);
    return signal.aborted ? new Promise(() => {}) : reply;
  }
  return Object.assign(askLatest, { cancel });
}
