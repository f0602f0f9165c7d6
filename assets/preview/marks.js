// What is drawn over the picture: the selection, its grips, and the guides of a drag.

import { $, make } from "./dom.js";
import { known, on } from "./link.js";
import { mode } from "./mode.js";
import { selection } from "./selection.js";
import { place } from "./stage.js";

export function around(boxes) {
  const side = (index) => boxes.map((box) => box[index]);
  return [Math.min(...side(0)), Math.min(...side(1)), Math.max(...side(2)), Math.max(...side(3))];
}

function mark(node, number) {
  const [whole, seen] = known.boxes?.[number] ?? [];
  node.hidden = !whole;
  if (whole) place(node, whole);
  node.classList.toggle("unseen", !!seen && seen[2] <= seen[0]);
  return node;
}

for (const across of ["left", "", "right"]) {
  for (const down of ["top", "", "bottom"]) {
    if (across || down) $("grips").append(make("div", `${across} ${down}`.trim()));
  }
}

function showMarks() {
  mark($("hinted"), selection.hinted);
  $("marks").replaceChildren(...selection.all.map((number) => mark(make("div", "mark selected"), number)));
  const { elements = [], grips = [] } = (mode.editing && known.details) || {};
  const boxes = elements.map((number) => known.boxes?.[number]?.[0]).filter(Boolean);
  const isCurrent = !selection.all.length || `${elements}` === `${selection.all}`;
  $("grips").hidden = !boxes.length || !isCurrent;
  if (boxes.length) place($("grips"), around(boxes));
  for (const grip of $("grips").children) grip.hidden = ![...grip.classList].every((edge) => grips.includes(edge));
  const guides = (known.draft?.guides ?? []).map((line) => {
    const guide = make("div", "mark");
    place(guide, line);
    return guide;
  });
  $("guides").replaceChildren(...guides);
}

for (const name of ["arranged", "boxes", "selection", "hint", "details", "mode"]) on(name, showMarks);
