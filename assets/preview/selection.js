// The elements that are selected, and the one that is merely pointed out. Each is a place in the
// form's list of elements.

import { emit, known, on, refresh, wanted } from "./link.js";

export const selection = {
  all: [],
  hinted: null,
  get picked() {
    return this.all.at(-1) ?? null;
  },
};
let remembered = [];
let count = 0; // of the elements in the last form

export function select(...numbers) {
  selection.all = [...new Set(numbers)].filter((number) => known.form?.elements[number]);
  remembered = selection.all.map((number) => known.form.elements[number]);
  emit("selection");
}

export function toggle(number) {
  const others = selection.all.filter((each) => each !== number);
  select(...others, others.length === selection.all.length ? number : null);
}

export function hint(number) {
  selection.hinted = number ?? null;
  emit("hint");
}

/** The size[] element, whose box is the form's. */
export const formNumber = () => known.form?.elements.findIndex(isForm) ?? -1;
const isForm = ({ type, units }) => units && ["size", "invsize"].includes(type);

/** Each element that a pointer can pick, with the part of it that shows. */
export function pickable() {
  const boxes = Object.entries(known.boxes ?? {}).map(([number, [, seen]]) => [+number, seen]);
  return boxes.filter(([number, [left, top, right, bottom]]) => {
    const element = known.form.elements[number];
    return element && !isForm(element) && element.type !== "container" && right > left && bottom > top;
  });
}

/** The smallest element that shows at a pixel of the window; of equal ones, the last. */
export function elementAt(x, y) {
  let [best, least] = [null, Infinity];
  for (const [number, [left, top, right, bottom]] of pickable()) {
    const area = (right - left) * (bottom - top);
    if (x >= left && x < right && y >= top && y < bottom && area <= least) [best, least] = [number, area];
  }
  return best;
}

/** The server says what can be changed of the selection, or of the form if there is none. */
export function askForDetails(editing) {
  const elements = selection.all.length ? selection.all : [formNumber()].filter((each) => each >= 0);
  const asked = editing || selection.all.length ? { revision: known.form?.revision, elements } : undefined;
  if (JSON.stringify(asked) === JSON.stringify(wanted.selection)) return;
  wanted.selection = asked;
  refresh();
}

// The selection follows its elements through an edit.
on("form", ({ elements }) => {
  const follow = (old, index) => {
    const place = selection.all[index];
    const tests = [
      (each, number) => number === place && each.source === old.source,
      (each, number) => number === place && each.type === old.type && elements.length === count,
      (each) => each.source === old.source,
      (each) => each.name && each.name === old.name && each.type === old.type,
    ];
    return tests.map((test) => elements.findIndex(test)).find((number) => number >= 0);
  };
  selection.hinted = null;
  select(...remembered.map(follow));
  count = elements.length;
});
