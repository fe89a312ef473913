// What every part of the page needs: its elements, its notices and the server.

export const byId = (id) => document.getElementById(id);
export const chosen = (group) => document.querySelector(`input[name="${group}"]:checked`).value;

export function notify(id, text, isFault = true) {
  byId(id).textContent = text && text[0].toUpperCase() + text.slice(1);
  byId(id).classList.toggle("fault", isFault);
}

export const noticeBeside = (control) => control.closest(".card").querySelector(".notice").id;

const refusals = new Map(); // by field

// The click that ends typing goes on to paint or to solve. What the typed value caused is still told, until the next press.
let news = null;
export const forgetNews = () => (news = null);
for (const name of ["pointerdown", "keydown"]) addEventListener(name, forgetNews, true);

export function announce(id, text, isFault) {
  news = [id, text, isFault];
  notify(...news);
}

function showLastingNotices() {
  if (news) notify(...news);
  for (const [input, why] of refusals) {
    input.setAttribute("aria-invalid", "true");
    notify(noticeBeside(input), why);
  }
}

// Keeps the reason why a field was refused beside it, whatever else happens, until it is called with null.
export function hold(input, why) {
  if (why) refusals.set(input, why);
  else if (refusals.delete(input)) {
    input.removeAttribute("aria-invalid");
    notify(noticeBeside(input), "");
  }
  showLastingNotices();
}

// A field that was refused must not be used as if it held its old value.
export function requireNoneHeld() {
  for (const input of refusals.keys()) throw new Error(`Correct “${input.labels[0].textContent.trim()}” first, or press Escape in it.`);
}

export function clearNotices() {
  for (const notice of document.querySelectorAll(".notice")) notice.textContent = "";
  for (const input of document.querySelectorAll("[aria-invalid]")) input.removeAttribute("aria-invalid");
  showLastingNotices();
}

// The number in a field, or null if an optional one is empty. A bad one is marked, and throws.
export function numberIn(id) {
  const input = byId(id);
  if (input.checkValidity()) return input.value === "" ? null : input.valueAsNumber;
  input.setAttribute("aria-invalid", "true");
  const range = input.max ? `from ${input.min} to ${Number(input.max).toLocaleString("en")}` : `of ${input.min} or more`;
  const error = new Error(`${input.labels[0].textContent.trim()}: give a ${input.step ? "" : "whole "}number ${range}.`);
  throw Object.assign(error, { notice: noticeBeside(input) });
}

// A browser tells servers apart by their ports, so only one on this port can serve this page again.
export const NO_SERVER = `The editor's server does not answer. Run the same \`emberplan edit\` with \`--port ${location.port}\` to go on here. Download works without it.`;

export async function ask(path, body) {
  const isFile = body instanceof Blob;
  const request = body && { method: "POST", body: isFile ? body : JSON.stringify(body), headers: isFile ? {} : { "Content-Type": "application/json" } };
  const response = await fetch(`/api/${path}`, request).catch(() => {
    throw Object.assign(new Error(NO_SERVER), { isUnanswered: true });
  });
  const reply = await response.json();
  if (response.ok) return reply;
  throw Object.assign(new Error(reply.error), { conflict: reply.conflict, notice: reply.field === "map" && !isFile ? "map-notice" : undefined });
}

// An event handler whose errors appear in words: beside their cause if they know it, or else in this notice.
export const reportingTo = (notice, action) => async (event) => {
  clearNotices();
  try {
    await action(event);
  } catch (error) {
    notify(error.notice ?? notice, error.message);
  }
};
