// The side panel: its tabs, the diagnostics, the elements and the one that is picked.

import { $, ListBox, copy, highlighted, icon, make, prose, setText } from "./dom.js";
import { emit, known, on } from "./link.js";
import { hint, select, selection } from "./selection.js";
import { clickOn } from "./stage.js";

const MOST_LISTED = 1000;
const tabs = [...$("tabs").children];

export function showTab(index) {
  tabs.forEach((tab, each) => {
    tab.setAttribute("aria-selected", each === index);
    tab.tabIndex = each === index ? 0 : -1;
    $(tab.getAttribute("aria-controls")).hidden = each !== index;
  });
  emit("tab", tabs[index].id);
  showSelection();
}

export function focusTab(index) {
  showTab(index);
  const list = $(tabs[index].getAttribute("aria-controls")).querySelector(".list");
  (list.children.length ? list : tabs[index]).focus();
}

tabs.forEach((tab, index) => {
  tab.onclick = () => showTab(index);
  tab.onkeydown = (event) => {
    const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!direction) return;
    event.preventDefault();
    const next = (index + direction + tabs.length) % tabs.length;
    showTab(next);
    tabs[next].focus();
  };
});

const problems = new ListBox($("problems"), {
  choose(problem) {
    problems.mark(problem);
    select(problem.element);
  },
  hint: (problem) => hint(problem?.element),
});

function problemItem({ severity, code, message, help, file, line, column }) {
  const where = `${known.place.file.endsWith(file) ? "" : `${file}:`}${line}:${column}`;
  const body = make(
    "div",
    "",
    make("p", "", ...prose(message)),
    help && make("p", "hint", ...prose(help)),
    code && make("p", "hint mono place", make("span", "", code), make("span", "", where)),
  );
  return [icon(severity), body];
}

function showProblems() {
  const fault = known.error ? [{ severity: "error", message: known.error, file: "" }] : [];
  const all = [...fault, ...(known.form?.diagnostics ?? [])];
  problems.fill(all, problemItem);
  $("clean").hidden = all.length > 0;
  $("count").hidden = !all.length;
  $("count").className = `badge ${all[0]?.severity}`;
  setText($("count"), `${all.length}`);
  $("printed").hidden = !known.form?.output;
  setText($("output"), known.form?.output ?? "");
}

const elements = new ListBox($("elements"), { choose: select, hint, activate: clickOn });

function showElements() {
  const { elements: all = [], diagnostics = [] } = known.form ?? {};
  const words = $("element-filter").value.toLowerCase();
  const numbers = [...all.keys()].filter((each) => all[each].source.toLowerCase().includes(words));
  const worst = new Map(diagnostics.toReversed().map((each) => [each.element, each.severity]));
  elements.fill(numbers.slice(0, MOST_LISTED), (number) => [
    make("span", "line", `${all[number].line}`),
    make("span", "text", ...highlighted(all[number].source.slice(0, 120))),
    worst.has(number) && icon(worst.get(number)),
  ]);
  $("more-elements").hidden = numbers.length <= MOST_LISTED;
  setText($("more-elements"), `${numbers.length - MOST_LISTED} more; filter to find them.`);
}

function showSelection() {
  const element = known.form?.elements[selection.picked];
  elements.mark(selection.picked);
  if (problems.value?.element !== selection.picked) problems.mark(null);
  $("detail").hidden = !element || !$("library-panel").hidden;
  if (!element) return;
  const title = make("span", "", element.name || element.type || "Stray text");
  $("detail-title").replaceChildren(title, make("span", "hint", `line ${element.line}`));
  $("source").replaceChildren(...highlighted(element.source));
  const pair = (value, index) => make("div", "", make("dt", "", "XYWH"[index]), make("dd", "", `${value}`));
  $("box").replaceChildren(...(element.units ?? []).map(pair));
  const [left, top, right, bottom] = known.boxes?.[selection.picked]?.[0] ?? [];
  const system = known.form.grid?.real ? "Real" : "Legacy";
  const pixels = `${right - left}×${bottom - top} px at ${left}, ${top}`;
  setText($("box-pixels"), element.units ? `${system} coordinates · ${pixels}` : "It has no box.");
}

on("form", showProblems);
on("error", showProblems);
on("form", showElements);
on("selection", showSelection);
on("boxes", () => $("detail").hidden || showSelection());
$("element-filter").oninput = showElements;
$("copy-source").onclick = () => copy($("source").textContent);
