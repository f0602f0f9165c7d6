// The picture, and its zoom.

import { $, setText } from "./dom.js";
import { emit, known, on } from "./link.js";
import { kept } from "./memory.js";

const MARGIN = 16;

const [stage, picture] = [$("stage"), $("picture")];
export let zoom = 1;

/** Puts a node over a rectangle of the window. */
export function place(node, [left, top, right, bottom]) {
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
  const [across, down] = known.draft?.shift ?? [0, 0];
  const [atX, atY] = [-x - across, -y - down];
  place($("screen"), [atX, atY, atX + picture.width, atY + picture.height]);
  picture.classList.toggle("sharp", zoom >= 1);
  emit("arranged");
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

export function pixelOf(event) {
  const { left, top } = picture.getBoundingClientRect();
  return [Math.floor((event.clientX - left) / zoom), Math.floor((event.clientY - top) / zoom)];
}

/** A tooltip that reaches past the stage is shown over the panels too. */
function showOutside() {
  const [left, top, right, bottom] = known.outside ?? [];
  const [corner, room, copy] = [picture.getBoundingClientRect(), stage.getBoundingClientRect(), $("outside")];
  const [x, y] = [corner.left + left * zoom, corner.top + top * zoom];
  const [width, height] = [(right - left) * zoom, (bottom - top) * zoom];
  copy.hidden = !(x < room.left || y < room.top || x + width > room.right || y + height > room.bottom);
  if (copy.hidden) return;
  Object.assign(copy, { width: right - left, height: bottom - top });
  copy.getContext("2d").drawImage(picture, -left, -top);
  const within = (start, length, most) => Math.max(Math.min(start, most - length), 0);
  const box = { left: within(x, width, innerWidth), top: within(y, height, innerHeight), width, height };
  for (const [side, pixels] of Object.entries(box)) copy.style[side] = `${pixels}px`;
}

on("picture", ({ size: [width, height], patches, time }) => {
  if (picture.width !== width || picture.height !== height) {
    Object.assign(picture, { width, height });
    arrange();
  }
  for (const patch of patches) picture.getContext("2d").putImageData(...patch);
  picture.dataset.time = time;
  showOutside();
});
for (const name of ["form", "setup", "draft"]) on(name, arrange);
new ResizeObserver(arrange).observe(stage.parentNode);
kept($("zoom")).onchange = () => setZoom($("zoom").value);
