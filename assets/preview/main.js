// Starts the page: the colour scheme, and what it says of the server and the file.

import { $, icon, prose, setText } from "./dom.js";
import "./export.js";
import "./keys.js";
import { known, listen, on } from "./link.js";
import "./lists.js";
import { recall } from "./memory.js";
import "./picker.js";
import { isPlaying } from "./play.js";
import "./settings.js";
import { showTab } from "./tabs.js";

function setTheme(theme) {
  if (theme) document.documentElement.style.colorScheme = localStorage.theme = theme;
}

$("theme").onclick = () => {
  const dark = matchMedia("(prefers-color-scheme: dark)").matches;
  const theme = document.documentElement.style.colorScheme || (dark ? "dark" : "light");
  setTheme(theme === "dark" ? "light" : "dark");
};

on("connected", (connected) => {
  $("link").className = connected ? "live" : "lost";
  setText($("link"), connected ? "Live" : "The preview has stopped");
});
on("shown", (shown) => ($("room").hidden = !shown));
on("slow", (slow) => ($("slow").hidden = !slow));
on("error", (error) => {
  $("banner").hidden = !error;
  const title = known.shown ? "This is the last good picture" : "There is no picture yet";
  setText($("banner-title"), isPlaying() ? "The mod has an error" : title);
  $("banner-text").replaceChildren(...prose(error));
});

for (const node of document.querySelectorAll("[data-icon]")) node.prepend(icon(node.dataset.icon));
setTheme(localStorage.theme);
showTab(recall("tab", "tab-problems"));
document.addEventListener("visibilitychange", listen);
listen();
