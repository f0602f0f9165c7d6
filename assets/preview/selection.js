// The elements that are selected, and the one that is merely pointed out. Each is a place in the
// form's list of elements.

import { emit, known, on, refresh, wanted } from "./link.js";

/** Some elements, which stay the same ones when the form changes. Those that are gone drop out. */
export class Chosen {
  #numbers;
  #elements;

  constructor(numbers) {
    this.numbers = numbers;
  }

  set numbers(numbers) {
    this.#elements = known.form?.elements ?? [];
    this.#numbers = [...new Set(numbers)].filter((number) => this.#elements[number]);
  }

  get numbers() {
    const now = known.form?.elements ?? [];
    if (now !== this.#elements) this.numbers = this.#numbers.map((each) => follow(each, this.#elements, now));
    return this.#numbers;
  }
}

/** The place among the elements `now` of one that was among the `old` ones, or -1. */
function follow(number, old, now) {
  const { source, type, name } = old[number];
  const alike = (elements, text) => [...elements.keys()].filter((each) => elements[each].source === text);
  const [before, after, there] = [alike(old, source), alike(now, source), now[number]];
  if (before.length === after.length) return after[before.indexOf(number)];
  if (there?.source === source) return number;
  const isEdited = now.length === old.length && there.type === type;
  if (isEdited && alike(now, there.source).length > alike(old, there.source).length) return number;
  return now.findIndex((each) => name && each.name === name && each.type === type);
}

export const selection = {
  chosen: new Chosen([]), // a new one each time that the user selects
  hinted: null,
  get all() {
    return this.chosen.numbers;
  },
  get picked() {
    return this.all.at(-1) ?? null;
  },
};

export function select(...numbers) {
  selection.chosen = new Chosen(numbers);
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

on("form", () => {
  selection.hinted = null;
  emit("selection");
});
