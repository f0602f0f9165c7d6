// The element that is picked, and the one that is merely pointed out. Each is a place in the
// form's list of elements, or null.

import { emit, known, on } from "./link.js";

export const selection = { picked: null, hinted: null };
let remembered = null;

export function select(number) {
  selection.picked = number ?? null;
  remembered = known.form?.elements[number] ?? null;
  emit("selection");
}

export function hint(number) {
  selection.hinted = number ?? null;
  emit("hint");
}

/** The smallest element that shows at a pixel of the window; of equal ones, the last. */
export function elementAt(x, y) {
  let [best, least] = [null, Infinity];
  for (const [number, [, [left, top, right, bottom]]] of Object.entries(known.boxes ?? {})) {
    const area = (right - left) * (bottom - top);
    if (x >= left && x < right && y >= top && y < bottom && area <= least) {
      [best, least] = [+number, area];
    }
  }
  return best;
}

// The selection follows its element through an edit.
on("form", ({ elements }) => {
  const [old, place] = [remembered, selection.picked];
  const tests = [
    (each, number) => number === place && each.source === old.source,
    (each) => each.source === old.source,
    (each) => each.name && each.name === old.name && each.type === old.type,
    (each, number) => number === place && each.type === old.type,
  ];
  selection.hinted = null;
  select(old && tests.map((test) => elements.findIndex(test)).find((number) => number >= 0));
});
