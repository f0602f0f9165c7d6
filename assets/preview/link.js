// The line to the server. One request is under way at a time, and each reply holds only the
// parts and the pixels that changed.

import { clock } from "./clock.js";
import { keep, page, recall } from "./memory.js";

const AHEAD = 250; // milliseconds of frames that are kept ready
const SLOW = 400; // milliseconds after which the page says that it waits
const RETRY = 500; // milliseconds between looks for a preview that has stopped
const STOPPED = "The preview has stopped. Start it again, and this page will go on.";

const listeners = {};

/** What the page asks for, and the newest of each part that the server has sent. */
export const wanted = { file: "", take: recall("take", -1), settings: recall("settings", {}) };
export const known = {};

let events = [{ type: "resume" }]; // after a reload, a field that has the focus gets the keys
let serial = 0;
let busy = false;
let stale = false;
let stream = null;
let proven = Promise.resolve(true); // whether the program on our port knows the secret
let retry = 0;
const waiting = []; // for the line to be idle
const queue = []; // frames that wait for their time; each is a change to the one before
let until = Infinity; // the clock's reading at which the last of them ends

export function on(name, listener) {
  (listeners[name] ??= []).push(listener);
}

export function emit(name, value) {
  for (const listener of listeners[name] ?? []) listener(value);
}

export async function call(path, message) {
  if (!(await proven)) throw new Error(STOPPED);
  const response = await fetch(path, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ page, file: wanted.file, ...message }),
  }).catch(() => {
    throw new Error(STOPPED);
  });
  if (!response.ok) throw new Error(await response.text(), { cause: response.status });
  return response;
}

export const ask = async (path, message) => (await call(path, message)).json();

/** Draws again, and resolves once the page knows all that the server does. */
export function synced() {
  return new Promise((resolve) => {
    waiting.push(resolve);
    refresh();
  });
}

/** Draw again, as soon as the line is free. */
export function refresh() {
  stale = true;
  if (!busy) request(clock.reading, 0);
}

export function send(event) {
  if (event.type === "move" && events.at(-1)?.type === "move") events.pop();
  events.push(event);
  refresh();
}

export function open(file) {
  Object.assign(wanted, { file, take: -1, selection: undefined });
  delete wanted.settings.call;
  keep("settings", wanted.settings);
  events = [];
  refresh();
}

/** Called for each frame of the display while the clock runs. */
export function tick() {
  while (queue[0]?.reading <= clock.reading) emit("picture", queue.shift());
  if (!busy && until < clock.reading + AHEAD) request(Math.max(until, clock.reading), AHEAD);
}

async function request(reading, ahead) {
  const time = clock.timeAt(reading);
  const end = Math.min(time + ahead, clock.length);
  const message = { ...wanted, serial, time, end, events, playing: clock.running };
  [busy, stale, events, until] = [true, false, [], Infinity];
  const settings = JSON.stringify(wanted.settings);
  const slow = setTimeout(() => emit("slow", true), SLOW);
  try {
    const { parts, frames } = await receive(await call("sync", message));
    for (const frame of frames) {
      queue.push({ ...frame, reading: reading + frame.time - time });
      until = reading + Math.min(frame.until ?? Infinity, clock.length || Infinity) - time;
    }
    if (parts.place && parts.place.file !== known.place?.file) clock.set({ time: 0 });
    // Windows that play one mod have one server, and so the same settings.
    if (parts.shared && settings === JSON.stringify(wanted.settings)) keep("settings", (wanted.settings = parts.shared));
    Object.assign(known, parts);
    for (const [name, part] of Object.entries(parts)) emit(name, part);
    if (!ahead) for (const frame of queue.splice(0)) emit("picture", frame);
  } catch (error) {
    serial = 0;
    if (error.cause === 404) emit("unlisted");
    else if (error.cause) emit("error", (known.error = error.message));
    else if (error.name !== "Error") console.error(error); // a server that has gone is the stream's to tell
  }
  clearTimeout(slow);
  emit("slow", false);
  busy = false;
  if (!events.length) emit("settled");
  if (stale) refresh();
  else if (!busy) for (const resolve of waiting.splice(0)) resolve();
}

async function receive(response) {
  const data = await response.arrayBuffer();
  let offset = 4 + new DataView(data).getUint32(0);
  const reply = JSON.parse(new TextDecoder().decode(data.slice(4, offset)));
  const patch = ([left, top, right, bottom]) => {
    const pixels = new Uint8ClampedArray(data, offset, 4 * (right - left) * (bottom - top));
    offset += pixels.length;
    return [new ImageData(pixels, right - left), left, top];
  };
  const frame = (each) => ({ ...each, size: reply.size, patches: each.patches.map(patch) });
  serial = reply.serial;
  return { parts: reply.parts, frames: (reply.frames ?? []).map(frame) };
}

/** Anybody may take the port of a stopped preview, and must not be sent the secret in our address. */
async function serverKnowsSecret() {
  const bytes = (text) => new TextEncoder().encode(text);
  const [challenge, secret] = [crypto.randomUUID(), location.pathname.split("/")[1]];
  const response = await fetch(`/proof?${challenge}`, { referrerPolicy: "no-referrer" });
  const key = await crypto.subtle.importKey("raw", bytes(secret), { name: "HMAC", hash: "SHA-256" }, false, ["verify"]);
  return crypto.subtle.verify("HMAC", key, await response.arrayBuffer(), bytes(challenge));
}

/** A hidden tab lets go of its stream, because a browser allows only six for one server. */
export async function listen() {
  stream?.close();
  clearTimeout(retry);
  if (document.hidden) return;
  const asked = (proven = serverKnowsSecret().catch(() => false));
  const isOurs = await asked;
  if (asked !== proven || document.hidden) return;
  if (!isOurs) return lost();
  stream = new EventSource("events");
  stream.onopen = () => emit("connected", true);
  stream.onerror = lost;
  stream.onmessage = () => {
    refresh();
    emit("saved");
  };
}

function lost() {
  stream?.close();
  proven = Promise.resolve(false);
  emit("connected", false);
  retry = setTimeout(listen, RETRY);
}
