// The pointer while editing: selecting, dragging and resizing. The server draws each step.

import { $, highlighted, make, prose, sentence, toast } from "./dom.js";
import { edit, gridStep, isSaving, theForm } from "./edits.js";
import { known, on, refresh, wanted } from "./link.js";
import { around } from "./marks.js";
import { mode } from "./mode.js";
import { elementAt, formNumber, hint, pickable, select, selection, toggle } from "./selection.js";
import { pixelOf, place, zoom } from "./stage.js";

const THRESHOLD = 3; // pixels of the screen, below which a press is a click
const REACH = 4; // pixels of the screen, from which a neighbour pulls

const stage = $("stage");
let gesture = null;

const holds = ([left, top, right, bottom], [x, y]) => x >= left && x < right && y >= top && y < bottom;
const isBackdrop = (number) => known.form.elements[number].type.startsWith("background");

function moving(start, grip, click) {
  let chosen;
  return {
    click,
    move(event) {
      if (known.readonly) return toast(known.readonly);
      chosen ??= selection.all.length ? selection.chosen : theForm();
      let [x, y] = [event.x - start.x, event.y - start.y].map((pixels) => Math.round(pixels / zoom));
      if (event.shiftKey) [x, y] = Math.abs(x) > Math.abs(y) ? [x, 0] : [0, y];
      const step = event.ctrlKey || event.metaKey ? 0 : gridStep();
      wanted.drag = { revision: known.form.revision, elements: chosen.numbers, x, y, grip, step, reach: step ? Math.ceil(REACH / zoom) : 0 };
      hint(null);
      refresh();
    },
    drop() {
      const drag = wanted.drag;
      const forget = () => wanted.drag === drag && (wanted.drag = undefined);
      if (drag) edit({ action: "drag", ...drag, chosen }, forget);
    },
  };
}

function banding(start, click) {
  const [corner, before] = [pixelOf(start), start.shiftKey ? selection.all : []];
  return {
    click,
    move(event) {
      const band = around([corner, pixelOf(event)].map((point) => [...point, ...point]));
      $("band").hidden = false;
      place($("band"), band);
      const inside = pickable().filter(([, box]) => `${around([band, box])}` === `${band}`);
      select(...before, ...inside.map(([number]) => number));
    },
    drop() {},
  };
}

function gestureFor(event) {
  const pixel = pixelOf(event);
  if (event.target.parentNode === $("grips")) return moving(event, [...event.target.classList], () => {});
  const number = elementAt(...pixel);
  const alone = () => (event.shiftKey ? toggle(number) : select(number));
  // A selected container is dragged by anything in it.
  const container = (each) => known.form.elements[each].type.endsWith("container");
  const isHeld = (each) => each === number || (container(each) && known.boxes[each] && holds(known.boxes[each][0], pixel));
  if (selection.all.some(isHeld)) return moving(event, [], alone);
  if (number !== null && isBackdrop(number)) return banding(event, alone);
  if (number === null) {
    const form = formNumber();
    return banding(event, () => event.shiftKey || select(form >= 0 && holds(known.boxes[form][0], pixel) ? form : null));
  }
  select(...(event.shiftKey ? selection.all.filter((each) => each !== formNumber()) : []), number);
  return moving(event, [], () => {});
}

function end() {
  gesture = null;
  $("band").hidden = true;
}

/** Returns whether there was a drag to give up. */
export function cancelDrag() {
  if (!gesture) return false;
  end();
  wanted.drag = undefined;
  refresh();
  return true;
}

stage.addEventListener("pointerdown", (event) => {
  const onScrollbar = event.target === stage;
  if (!mode.editing || event.button || onScrollbar || !known.shown) return;
  gesture = { start: event, began: false, ...gestureFor(event) };
  stage.setPointerCapture(event.pointerId);
});
stage.addEventListener("pointermove", (event) => {
  if (!gesture) return;
  gesture.began ||= Math.hypot(event.x - gesture.start.x, event.y - gesture.start.y) >= THRESHOLD;
  if (gesture.began) gesture.move((gesture.last = event));
});
stage.addEventListener("pointerup", () => {
  if (gesture) gesture.began ? gesture.drop() : gesture.click();
  end();
});
stage.addEventListener("pointercancel", cancelDrag);

// An earlier edit may be saved while the pointer is down. A save from elsewhere ends the drag.
on("form", ({ revision }) => {
  if (!gesture?.began) return;
  if (isSaving() || !wanted.drag || wanted.drag.revision === revision) return gesture.move(gesture.last);
  cancelDrag();
  toast("The form has changed meanwhile, so nothing was moved");
});

on("draft", (draft) => {
  $("dragged").hidden = !draft;
  if (!draft) return;
  const note = draft.note && make("p", "warning", ...prose(sentence(draft.note)));
  $("dragged").replaceChildren(make("p", "mono", ...highlighted(draft.source)), note);
});
