// Folding and resizing the panels around the form.

import { $, WAYS } from "./dom.js";
import { keep, recall } from "./memory.js";

const KEY_STEP = 24; // pixels
const LEAST = { files: 120, side: 240, tracks: 34 };

// Until the user chooses, a panel is open only in a window that has room for it.
const ROOMY = { files: "(min-width: 1100px)", side: "(min-width: 760px)", tracks: "(min-height: 720px)" };

const panelOf = (name) => $($(`fold-${name}`).getAttribute("aria-controls"));

function show(name, open) {
  panelOf(name).classList.toggle("folded", !open);
  $(`fold-${name}`).setAttribute("aria-expanded", open);
}

export function setOpen(name, open = panelOf(name).classList.contains("folded")) {
  keep(`open-${name}`, open);
  show(name, open);
}

function setSize(name, pixels) {
  const size = Math.max(Math.round(pixels), LEAST[name]);
  document.body.style.setProperty(`--${name}`, `${size}px`);
  $(`size-${name}`).setAttribute("aria-valuenow", size);
  keep(`size-${name}`, size);
}

/** `growth` turns a movement across and down into the pixels by which the panel grows. */
function arrange(name, growth) {
  const [splitter, roomy] = [$(`size-${name}`), matchMedia(ROOMY[name])];
  const size = () => panelOf(name)[name === "tracks" ? "offsetHeight" : "offsetWidth"];
  const resize = (pixels) => {
    setOpen(name, true);
    setSize(name, pixels);
  };
  (roomy.onchange = () => show(name, recall(`open-${name}`, roomy.matches)))();
  if (recall(`size-${name}`)) setSize(name, recall(`size-${name}`));
  $(`fold-${name}`).onclick = () => setOpen(name);
  splitter.onpointerdown = (start) => {
    const first = size();
    start.preventDefault();
    splitter.setPointerCapture(start.pointerId);
    splitter.onpointermove = (now) => resize(first + growth(now.x - start.x, now.y - start.y));
  };
  splitter.onlostpointercapture = () => (splitter.onpointermove = null);
  splitter.onkeydown = (event) => {
    const way = WAYS[event.key];
    if (!way) return;
    event.preventDefault();
    resize(size() + KEY_STEP * growth(...way));
  };
}

arrange("files", (across) => across);
arrange("side", (across) => -across);
arrange("tracks", (_, down) => -down);
