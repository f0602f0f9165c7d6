// The list of the elements.

import { $, ListBox, highlighted, icon, make, matches, moreNote, setText } from "./dom.js";
import { clickOn, reveal } from "./hand.js";
import { focusInspector } from "./inspector.js";
import { known, on } from "./link.js";
import { kept } from "./memory.js";
import { mode } from "./mode.js";
import { hint, select, selection, toggle } from "./selection.js";

const MOST_LISTED = 1000;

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

on("form", showElements);
on("selection", () => elements.mark(selection.picked, true, selection.all));
kept($("element-filter")).oninput = showElements;
