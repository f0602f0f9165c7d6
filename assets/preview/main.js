// Starts the page: the keys, the colour scheme, and what it says of the server and the file.

import { $, icon, make, prose, setText } from "./dom.js";
import { turnFile } from "./files.js";
import { known, listen, on } from "./link.js";
import { focusTab, showTab } from "./panels.js";
import "./picker.js";
import { select } from "./selection.js";
import "./settings.js";
import { setPicking, zoomBy } from "./stage.js";
import { seek, step, toggle } from "./timeline.js";

const click = (id) => () => $(id).click();

function escape() {
  setPicking(false);
  select(null);
}

// What each group of keys does, and the action of each key in it.
const KEYS = [
  ["Play or pause", { " ": toggle }],
  ["Previous or next frame", { ArrowLeft: () => step(-1), ArrowRight: () => step(1) }],
  ["Back to the start", { Home: () => seek(0) }],
  ["Client without animation support", { n: click("no-support") }],
  ["Pick an element", { i: click("picking") }],
  ["Outline", { o: click("outline") }],
  ["Whole window", { w: click("full_window") }],
  ["Reset the form", { r: click("reset") }],
  ["Zoom to fit, in, out", { 0: () => zoomBy(0), "+": () => zoomBy(1), "-": () => zoomBy(-1) }],
  ["Diagnostics, elements, animations", { 1: () => focusTab(0), 2: () => focusTab(1), 3: () => focusTab(2) }],
  ["Choose in a list", { ArrowUp: null, ArrowDown: null }],
  ["Click the element, or try the animation", { Enter: null }],
  ["Previous or next file", { "[": () => turnFile(-1), "]": () => turnFile(1) }],
  ["Download a PNG or a GIF", { p: click("png"), g: click("gif") }],
  ["Light or dark", { d: click("theme") }],
  ["Stop typing or picking", { Escape: escape }],
  ["These keys", { "?": click("show-keys") }],
];
const CAPS = { " ": "Space", ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓", Escape: "Esc" };
const actions = Object.assign({ "=": () => zoomBy(1) }, ...KEYS.map(([, keys]) => keys));

for (const [meaning, keys] of KEYS) {
  const cap = (key) => make("kbd", "", CAPS[key] ?? key[0].toUpperCase() + key.slice(1));
  $("key-list").append(make("dt", "", meaning), make("dd", "", ...Object.keys(keys).map(cap)));
}

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || $("keys").open) return;
  if (target.matches("select, input:not([type=range], [type=checkbox])")) {
    if (key === "Escape") target.blur();
    return;
  }
  if (key === " " && target.matches("button, [type=checkbox]")) return;
  const action = actions[key.length === 1 ? key.toLowerCase() : key];
  if (!action) return;
  event.preventDefault();
  action();
});

// After a click with the mouse, Space should play and not press that button again.
document.addEventListener("click", (event) => {
  if (event.detail && document.activeElement.matches(".bar button, .track button, [role=tab]")) {
    document.activeElement.blur();
  }
});

function setTheme(theme) {
  if (theme) document.documentElement.style.colorScheme = localStorage.theme = theme;
}

$("theme").onclick = () => {
  const dark = matchMedia("(prefers-color-scheme: dark)").matches;
  const theme = document.documentElement.style.colorScheme || (dark ? "dark" : "light");
  setTheme(theme === "dark" ? "light" : "dark");
};
$("show-keys").onclick = () => $("keys").showModal();
$("close-keys").onclick = () => $("keys").close();

on("connected", (connected) => {
  $("link").className = connected ? "live" : "lost";
  setText($("link"), connected ? "Live" : "The server has stopped");
});
on("shown", (shown) => ($("room").hidden = !shown));
on("slow", (slow) => ($("slow").hidden = !slow));
on("error", (error) => {
  $("banner").hidden = !error;
  setText($("banner-title"), known.shown ? "This is the last good picture" : "There is no picture yet");
  $("banner-text").replaceChildren(...prose(error));
});

for (const node of document.querySelectorAll("[data-icon]")) node.prepend(icon(node.dataset.icon));
setTheme(localStorage.theme);
showTab(0);
document.addEventListener("visibilitychange", listen);
listen();
