// The picture: its zoom, the marks over it, and the pointer and keys that go to the form.

import { $, isPressed, setPressed, setText } from "./dom.js";
import { known, on, send } from "./link.js";
import { elementAt, hint, select, selection } from "./selection.js";

const TOOLTIP_DELAY = 400; // the client's default
const MARGIN = 24;
const WHEEL_NOTCH = 50; // pixels of a touchpad's scrolling

const [stage, picture] = [$("stage"), $("picture")];
let zoom = 1;
let restTimer;
let wheeled = 0;
// Only the server knows whether a click gave the focus to a field. Keys wait until it has said.
let waiting = null;

function place(node, [left, top, right, bottom]) {
  const box = { left, top, width: right - left, height: bottom - top };
  for (const [side, pixels] of Object.entries(box)) node.style[side] = `${pixels * zoom}px`;
}

/** Centres the form, unless that bares an edge of a window which could fill the stage. */
function indent(room, start, length, window) {
  const centred = (room - length * zoom) / 2;
  const filling = Math.min(Math.max(centred, room - (window - start) * zoom), start * zoom);
  const wanted = window * zoom >= room ? filling : centred;
  // On whole pixels, or the browser would blur the picture.
  return Math.floor(Math.max(Math.min(wanted, 2 * centred - MARGIN), MARGIN));
}

function arrange() {
  if (!known.form || !picture.width) return;
  const [left, top, right, bottom] = known.form.bounds;
  const whole = known.setup?.settings.full_window || right <= left;
  const [x, y, width, height] = whole
    ? [0, 0, picture.width, picture.height]
    : [left, top, right - left, bottom - top];
  const room = (length) => Math.max(length - 2 * MARGIN, MARGIN);
  const fit = Math.min(room(stage.offsetWidth) / width, room(stage.offsetHeight) / height, 1);
  zoom = +$("zoom").value || fit;
  setText($("zoom").options[0], `Fit, ${Math.round(100 * fit)}%`);
  $("frame").style.width = `${Math.floor(width * zoom)}px`;
  $("frame").style.height = `${Math.floor(height * zoom)}px`;
  $("room").style.paddingLeft = `${indent(stage.offsetWidth, x, width, picture.width)}px`;
  $("room").style.paddingTop = `${indent(stage.offsetHeight, y, height, picture.height)}px`;
  place($("screen"), [-x, -y, picture.width - x, picture.height - y]);
  picture.classList.toggle("sharp", zoom >= 1);
  showMarks();
}

function showMarks() {
  for (const [id, number] of [["selected", selection.picked], ["hinted", selection.hinted]]) {
    const [whole, seen] = known.boxes?.[number] ?? [];
    $(id).hidden = !whole;
    if (whole) place($(id), whole);
    $(id).classList.toggle("unseen", !!seen && seen[2] <= seen[0]);
  }
}

/** Keeps the middle of the stage where it is. */
function setZoom(value) {
  const [box, outer] = [picture.getBoundingClientRect(), stage.getBoundingClientRect()];
  const [x, y] = [outer.left + outer.width / 2, outer.top + outer.height / 2];
  const [across, down] = [(x - box.left) / zoom, (y - box.top) / zoom];
  $("zoom").value = value;
  arrange();
  const after = picture.getBoundingClientRect();
  stage.scrollBy(after.left + across * zoom - x, after.top + down * zoom - y);
}

export function zoomBy(direction) {
  const levels = [...$("zoom").options].map((option) => +option.value).filter(Boolean);
  const next = direction > 0 ? levels.find((z) => z > zoom) : levels.findLast((z) => z < zoom);
  if (!direction || next) setZoom(direction ? next : "fit");
}

export function setPicking(picking) {
  setPressed($("picking"), picking);
  stage.classList.toggle("picking", picking);
  hint(null);
  send({ type: "leave" });
}

/** A click on an element, from the keyboard. */
export function clickOn(number) {
  const [left, top, right, bottom] = known.boxes[number]?.[1] ?? [0, 0, 0, 0];
  if (right <= left) return;
  moveTo((left + right) >> 1, (top + bottom) >> 1);
  send({ type: "press" });
  release();
  if (["field", "pwdfield", "textarea"].includes(known.form.elements[number].type)) stage.focus();
}

function release() {
  waiting ??= [];
  send({ type: "release" });
}

function pixelOf(event) {
  const { left, top } = picture.getBoundingClientRect();
  return [Math.floor((event.clientX - left) / zoom), Math.floor((event.clientY - top) / zoom)];
}

function showCoordinates(x, y) {
  const grid = known.form?.grid;
  const units = grid && [x, y].map((at, axis) => (at - grid.origin[axis]) / grid.unit[axis]);
  setText($("units"), units ? units.map((each) => each.toFixed(2)).join(", ") : "");
  setText($("pixels"), `${grid?.real === false ? "legacy · " : ""}${x}, ${y} px`);
}

function moveTo(x, y) {
  showCoordinates(x, y);
  send({ type: "move", x, y });
  clearTimeout(restTimer);
  restTimer = setTimeout(() => send({ type: "rest" }), TOOLTIP_DELAY);
}

const isPicking = (event) => event.altKey || isPressed($("picking"));

function point(event) {
  const pixel = pixelOf(event);
  if (isPicking(event)) showCoordinates(...pixel);
  else moveTo(...pixel);
  hint(isPicking(event) ? elementAt(...pixel) : null);
}

picture.onpointermove = point;
picture.onpointerleave = () => {
  hint(null);
  send({ type: "leave" });
};
picture.onpointerdown = (event) => {
  if (event.button) return;
  point(event);
  if (isPicking(event)) return select(selection.hinted);
  picture.setPointerCapture(event.pointerId);
  send({ type: "press" });
};
picture.onpointerup = (event) => event.button || release();

function turnWheel(event) {
  // Over what does not scroll, the wheel pans a picture that is larger than the stage.
  const pans = stage.scrollHeight > stage.clientHeight && !known.scrolls;
  if (!event.ctrlKey && (pans || event.shiftKey || isPicking(event) || !event.deltaY)) return;
  event.preventDefault();
  wheeled += event.deltaMode ? event.deltaY * WHEEL_NOTCH : event.deltaY;
  if (Math.abs(wheeled) < WHEEL_NOTCH) return;
  const notches = Math.sign(wheeled) * Math.max(Math.round(Math.abs(wheeled) / 120), 1);
  wheeled = 0;
  if (event.ctrlKey) zoomBy(-notches);
  else send({ type: "wheel", notches });
}
picture.addEventListener("wheel", turnWheel, { passive: false });

on("settled", () => {
  const held = waiting ?? [];
  waiting = null;
  for (const key of held) {
    stage.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true }));
  }
});
stage.onkeydown = (event) => {
  const keys = { Backspace: "\b", Enter: "\n" }[event.key] ?? event.key;
  const isCommand = event.metaKey || (event.ctrlKey && !event.altKey); // AltGr is Ctrl+Alt
  if (isCommand || ([...keys].length > 1 && keys !== "Escape")) return;
  if (waiting) waiting.push(event.key);
  else if (known.typing) send(keys === "Escape" ? { type: "blur" } : { type: "keys", keys });
  else return;
  event.preventDefault();
};
stage.onblur = () => known.typing && send({ type: "blur" });
document.addEventListener("paste", (event) => {
  if (known.typing) send({ type: "keys", keys: event.clipboardData.getData("text") });
});

on("picture", ({ size: [width, height], patches, time }) => {
  if (picture.width !== width || picture.height !== height) {
    Object.assign(picture, { width, height });
    arrange();
  }
  for (const patch of patches) picture.getContext("2d").putImageData(...patch);
  picture.dataset.time = time;
});
on("typing", (typing) => ($("typing").hidden = !typing));
on("form", arrange);
on("setup", arrange);
for (const name of ["boxes", "selection", "hint"]) on(name, showMarks);
new ResizeObserver(arrange).observe(stage.parentNode);

$("zoom").onchange = () => setZoom($("zoom").value);
$("picking").onclick = () => setPicking(!isPressed($("picking")));
$("reset").onclick = () => send({ type: "reset" });
