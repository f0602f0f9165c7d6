// The line to the server. One request is under way at a time, and each reply holds only the
// parts and the pixels that changed.

import { clock } from "./clock.js";

const page = crypto.randomUUID();
const listeners = {};
const buffer = document.createElement("canvas");

/** What the page asks for, and the newest of each part that the server has sent. */
export const wanted = { file: "", take: -1, settings: {}, picker: undefined };
export const known = {};

let events = [];
let serial = 0;
let busy = false;
let stale = false;
let stream = null;
let until = Infinity; // the clock's reading at which the picture changes by itself
let early = null; // a frame that waits in the buffer for its time

export function on(name, listener) {
  (listeners[name] ??= []).push(listener);
}

export function emit(name, value) {
  for (const listener of listeners[name] ?? []) listener(value);
}

export async function call(path, message) {
  const response = await fetch(path, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ page, file: wanted.file, ...message }),
  });
  if (!response.ok) throw new Error(await response.text(), { cause: response.status });
  return response;
}

/** Draw again, as soon as the line is free. */
export function refresh() {
  stale = true;
  pump();
}

export function send(event) {
  if (event.type === "move" && events.at(-1)?.type === "move") events.pop();
  events.push(event);
  refresh();
}

export function open(file) {
  Object.assign(wanted, { file, take: -1 });
  events = [];
  refresh();
}

/** Called for each frame of the display. */
export function tick() {
  if (early && clock.reading >= early.reading) present(early);
  pump();
}

function pump() {
  if (busy) return;
  if (stale) request(clock.reading);
  else if (clock.running && !early && until < Infinity) request(Math.max(until, clock.reading));
}

async function request(reading) {
  const time = clock.timeAt(reading);
  const message = { ...wanted, serial, time, events, playing: clock.running };
  const ahead = !stale;
  [busy, stale, early, events, until] = [true, false, null, [], Infinity];
  try {
    const frame = { ...(await receive(await call("sync", message))), reading, time };
    if (frame.parts.place && frame.parts.place.file !== known.place?.file) clock.set({ time: 0 });
    Object.assign(known, frame.parts);
    for (const [name, part] of Object.entries(frame.parts)) emit(name, part);
    if (frame.size && ahead && reading > clock.reading) early = frame;
    else if (frame.size) present(frame);
  } catch (error) {
    serial = 0;
    if (error.cause === 404) emit("unlisted");
    else if (error.cause) emit("error", (known.error = error.message));
    else console.error(error); // if the server has gone, the stream says so
  }
  busy = false;
  if (!events.length) emit("settled");
  pump();
}

async function receive(response) {
  const data = await response.arrayBuffer();
  let offset = 4 + new DataView(data).getUint32(0);
  const frame = JSON.parse(new TextDecoder().decode(data.slice(4, offset)));
  serial = frame.serial;
  if (frame.size && `${frame.size}` !== `${[buffer.width, buffer.height]}`) {
    [buffer.width, buffer.height] = frame.size;
  }
  for (const [left, top, right, bottom] of frame.patches ?? []) {
    const pixels = new Uint8ClampedArray(data, offset, 4 * (right - left) * (bottom - top));
    buffer.getContext("2d").putImageData(new ImageData(pixels, right - left), left, top);
    offset += pixels.length;
  }
  return frame;
}

function present(frame) {
  const end = Math.min(frame.until ?? Infinity, clock.length || Infinity);
  [early, until] = [null, frame.reading + end - frame.time];
  emit("picture", { buffer, time: frame.time });
}

/** A hidden tab lets go of its stream, because a browser allows only six for one server. */
export function listen() {
  stream?.close();
  if (document.hidden) return;
  stream = new EventSource("events");
  stream.onopen = () => emit("connected", true);
  stream.onerror = () => emit("connected", false);
  stream.onmessage = refresh;
}
