// The tabs of the side panel.

import { $ } from "./dom.js";
import { setOpen } from "./layout.js";
import { emit } from "./link.js";
import { keep } from "./memory.js";

const tabs = [...$("tabs").children];
const panelOf = (tab) => $(tab.getAttribute("aria-controls"));

export function showTab(id) {
  for (const tab of tabs) {
    tab.setAttribute("aria-selected", tab.id === id);
    tab.tabIndex = tab.id === id ? 0 : -1;
    panelOf(tab).hidden = tab.id !== id;
  }
  keep("tab", id);
  emit("tab", id);
}

export function focusTab(id) {
  if ($(id).hidden) return;
  setOpen("side", true);
  showTab(id);
  const list = panelOf($(id)).querySelector(".list");
  (list.checkVisibility() ? list : $(id)).focus();
}

for (const tab of tabs) {
  tab.onclick = () => showTab(tab.id);
  tab.onkeydown = (event) => {
    const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!direction) return;
    event.preventDefault();
    const shown = tabs.filter((each) => !each.hidden);
    const next = shown.at((shown.indexOf(tab) + direction) % shown.length);
    showTab(next.id);
    next.focus();
  };
}
