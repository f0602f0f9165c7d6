// The page's keys, and the dialog that lists them.

import { $, WAYS, isCommand, make } from "./dom.js";
import { cancelDrag } from "./drag.js";
import { add, editSelection, nudge } from "./edits.js";
import { turnFile } from "./files.js";
import { clickAtPointer, giveKeys, isForPage, movePointer } from "./hand.js";
import { focusInspector } from "./inspector.js";
import { send } from "./link.js";
import { mode, setEditing } from "./mode.js";
import { isPlaying } from "./play.js";
import { pickable, select, selection } from "./selection.js";
import { zoomBy } from "./stage.js";
import { focusTab } from "./tabs.js";
import { seek, step, toggle } from "./timeline.js";

const CAPS = { " ": "Space", ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓", Escape: "Esc" };

const click = (id) => () => $(id).click();
const tab = (id) => () => focusTab(`tab-${id}`);
const reorder = (places) => () => editSelection("reorder", { places });

function arrows(held, action) {
  return Object.fromEntries(Object.entries(WAYS).map(([key, way]) => [held + key, () => action(...way)]));
}

function escape() {
  if (cancelDrag()) return;
  if (selection.all.length) select();
  else if (mode.editing) setEditing(false);
  else if (isPlaying()) send({ type: "key", name: "escape" });
}

// Each section has a title, when it applies, and what each of its keys does. The first wins.
// Keys that change a file are for editing only, and no plain letter leads there.
const SECTIONS = [
  ["With a selection, while editing", () => mode.editing && selection.all.length, [
    ["Move", arrows("", (x, y) => nudge(x, y, false))],
    ["Move further", arrows("Shift+", (x, y) => nudge(5 * x, 5 * y, false))],
    ["Change its parameters", { Enter: focusInspector }],
    ["Duplicate, remove", { "Ctrl+d": click("duplicate"), Delete: click("remove") }],
    ["Send backward, bring forward", { PageUp: reorder(-1), PageDown: reorder(1) }],
  ]],
  ["While editing", () => mode.editing, [
    ["Add an element", { a: add }],
    ["Undo, redo", { "Ctrl+z": click("undo"), "Ctrl+y": click("redo") }],
    ["Resize the selection, or the form", arrows("Ctrl+", (x, y) => nudge(x, y, true))],
    ["Select all", { "Ctrl+a": () => select(...pickable().map(([number]) => number)) }],
  ]],
  ["Always", () => true, [
    ["Use or edit", { "Ctrl+e": () => setEditing(!mode.editing) }],
    ["Move the pointer", arrows("Shift+", (x, y) => movePointer(10 * x, 10 * y))],
    ["Move it by one pixel", arrows("Ctrl+Shift+", movePointer)],
    ["Click there", { Enter: () => clickAtPointer() }],
    ["Right-click there", { "Shift+Enter": () => clickAtPointer("right") }],
    ["Type in the form", { k: giveKeys }],
    ["Reset the form", { r: click("reset") }],
    ["Play or pause", { " ": () => (isPlaying() ? $("pause-world").click() : toggle()) }],
    ["Previous frame, next, first", { ArrowLeft: () => step(-1), ArrowRight: () => step(1), Home: () => seek(0) }],
    ["Client without animation support", { n: click("no-support") }],
    ["Outline, whole window", { o: click("outline"), w: click("full_window") }],
    ["Zoom to fit, in, out", { 0: () => zoomBy(0), "+": () => zoomBy(1), "-": () => zoomBy(-1) }],
    ["Problems, elements, animations, play", { 1: tab("problems"), 2: tab("elements"), 3: tab("library"), 4: tab("play") }],
    ["Hide or show the files, the side panel, the frames", { f: click("fold-files"), s: click("fold-side"), t: click("fold-tracks") }],
    ["Previous or next file", { "[": () => turnFile(-1), "]": () => turnFile(1) }],
    ["Download a PNG or a GIF", { p: click("png"), g: click("gif") }],
    ["Light or dark", { d: click("theme") }],
    ["Stop, deselect, close the played form", { Escape: escape }],
    ["These keys", { "?": click("show-keys") }],
  ]],
];
const SAME = { "=": "+", Backspace: "Delete", "Ctrl+Shift+z": "Ctrl+y" };

for (const [title, , rows] of SECTIONS.toReversed()) {
  $("key-list").append(make("dt", "", make("h2", "", title)), make("dd"));
  for (const [meaning, keys] of rows) {
    const caps = Object.keys(keys).flatMap((name) => name.split(/(?<=.)\+/));
    const cap = (key) => make("kbd", "", CAPS[key] ?? key[0].toUpperCase() + key.slice(1));
    $("key-list").append(make("dt", "", meaning), make("dd", "", ...[...new Set(caps)].map(cap)));
  }
}

function nameOf(event) {
  const [{ key, shiftKey }, ctrl] = [event, isCommand(event)];
  const shift = shiftKey && (key.length > 1 || ctrl) ? "Shift+" : "";
  const name = `${ctrl ? "Ctrl+" : ""}${shift}${key.length === 1 ? key.toLowerCase() : key}`;
  return SAME[name] ?? name;
}

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  const isAway = document.querySelector("dialog[open]") || target.closest(":popover-open");
  if (event.defaultPrevented || (event.altKey && !event.ctrlKey) || isAway) return;
  if (isForPage(event)) {
    if (key === "Escape") $("stage").focus();
    return;
  }
  if ([" ", "Enter"].includes(key) && target.matches("button, [type=checkbox]")) return;
  if (key === "Escape" && document.querySelector(":popover-open")) return;
  const rows = SECTIONS.filter(([, applies]) => applies()).flatMap(([, , each]) => each);
  const action = rows.map(([, keys]) => keys[nameOf(event)]).find(Boolean);
  if (!action) return;
  event.preventDefault();
  action();
});

// After the mouse has used a control, Space and the arrows are the page's again.
let byMouse = false;
addEventListener("pointerdown", () => (byMouse = true), true);
addEventListener("keydown", () => (byMouse = false), true);
for (const [type, controls] of [["click", "button, [type=checkbox]"], ["change", "select, [type=color]"]]) {
  document.addEventListener(type, () => {
    const control = document.activeElement;
    if (byMouse && control.matches(controls) && !control.closest("dialog, #library-panel")) control.blur();
  });
}

$("show-keys").onclick = () => $("keys").showModal();
