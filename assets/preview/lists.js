// The lists of the side panel: the problems and the elements.

import { $, ListBox, highlighted, icon, make, matches, moreNote, prose, setText } from "./dom.js";
import { chooseForm } from "./files.js";
import { clickOn, reveal } from "./hand.js";
import { focusInspector } from "./inspector.js";
import { known, on } from "./link.js";
import { kept } from "./memory.js";
import { mode } from "./mode.js";
import { hint, select, selection, toggle } from "./selection.js";

const MOST_LISTED = 1000;

const problems = new ListBox($("problems"), {
  choose(problem) {
    if (problem.take !== undefined) return chooseForm(problem.take);
    select(problem.element);
    problems.mark(problem);
    reveal(problem.element);
  },
  hint: (problem) => hint(problem?.element),
});

function problemItem({ severity, code, message, help, file, line, column, take }) {
  const where = `${known.place.file.endsWith(file) && file.endsWith(".formspec") ? "" : `${file}:`}${line}:${column}`;
  const body = make(
    "div",
    "",
    make("p", "", ...prose(message)),
    take !== undefined && make("p", "hint", `In another form: ${known.form.titles[take] || take + 1}`),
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

const elements = new ListBox($("elements"), {
  choose(number, event) {
    if (event.type === "click" && (event.ctrlKey || event.metaKey)) toggle(number);
    else select(...(event.shiftKey ? selection.all.filter((each) => each !== number) : []), number);
    reveal(number);
  },
  hint,
  activate: (number) => (mode.editing ? focusInspector() : clickOn(number)),
});

/** An element's text without the marks for translation and colour. */
const readable = ({ source }) => source.replace(/\x1b(\([^)]*\)|.)/gs, "");

function showElements() {
  const { elements: all = [], diagnostics = [] } = known.form ?? {};
  const numbers = [...all.keys()].filter((each) => matches(readable(all[each]), $("element-filter")));
  const worst = new Map(diagnostics.toReversed().map((each) => [each.element, each.severity]));
  elements.fill(numbers.slice(0, MOST_LISTED), (number) => [
    make("span", "line", `${all[number].line}`),
    make("span", "text", ...highlighted(readable(all[number]).slice(0, 120))),
    worst.has(number) && icon(worst.get(number)),
  ]);
  const more = numbers.length - MOST_LISTED;
  $("more-elements").hidden = more <= 0 && (numbers.length > 0 || !all.length);
  setText($("more-elements"), more > 0 ? moreNote(more) : "No element matches.");
}

on("form", showProblems);
on("error", showProblems);
on("form", showElements);
on("selection", () => {
  elements.mark(selection.picked, true, selection.all);
  if (problems.value?.element !== selection.picked) problems.mark(null);
});
kept($("element-filter")).oninput = showElements;
