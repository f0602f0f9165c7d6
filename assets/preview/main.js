// Starts the page: the colour scheme, and what it says of the server and the file.

import { $, icon, prose, setText } from "./dom.js";
import "./export.js";
import "./keys.js";
import { known, listen, on } from "./link.js";
import "./lists.js";
import { recall } from "./memory.js";
import "./picker.js";
import { isPlaying } from "./play.js";
import "./problems.js";
import "./settings.js";
import { showTab } from "./tabs.js";
import "./upgrade.js";
import "./world.js";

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
function bannerTitle() {
  if (!isPlaying()) return known.shown ? "This is the last good picture" : "There is no picture yet";
  if (known.stopped) return "Your steps no longer fit the mod. Go on from here, or change it back.";
  return known.shown ? "The mod has an error" : "The mod cannot be played";
}

function showError() {
  $("banner").hidden = !known.error;
  setText($("banner-title"), bannerTitle());
  $("banner-text").replaceChildren(...prose(known.error ?? ""));
}
on("error", showError);
on("stopped", showError);

for (const node of document.querySelectorAll("[data-icon]")) node.prepend(icon(node.dataset.icon));
setTheme(localStorage.theme);
showTab(recall("tab", "tab-problems"));
document.addEventListener("visibilitychange", listen);
listen();
