// The pointer and the keys that go to the form, and the place that is under the pointer.

import { $, isCommand, setText } from "./dom.js";
import { known, on, send, synced } from "./link.js";
import { mode } from "./mode.js";
import { elementAt, hint, select, selection } from "./selection.js";
import { pixelOf, place, zoomBy } from "./stage.js";

const TOOLTIP_DELAY = 400; // the client's default
const DOUBLE_CLICK = { time: 400, reach: 4 };
const WHEEL_NOTCH = 50; // pixels of a touchpad's scrolling
const BUTTONS = ["left", "middle", "right"];
const NAMED_KEYS = /^(?:Arrow)?(Enter|Tab|Backspace|Delete|Home|End|PageUp|PageDown|Up|Down|Left|Right)$/;

const [stage, picture] = [$("stage"), $("picture")];
let pointer = null;
let lastPress = null;
let restTimer;
let wheeled = 0;
// Only the server knows whether a click gave the focus to a field. Keys wait until it has said.
let waiting = []; // what each key or paste will then do
let holds = 0;

/** The pointer must not overtake keys that wait, or a click would send a field without them. */
function inTurn(act) {
  if (waiting?.length) waiting.push(() => inTurn(act));
  else act();
}
const sendInTurn = (event) => inTurn(() => send(event));

/** In the coordinates of the element that is there, which need not be those of its neighbours. */
function showCoordinates(x, y) {
  const number = elementAt(x, y);
  const own = known.grids?.[number];
  const grid = own ?? known.form?.grid;
  const units = grid && [x, y].map((at, axis) => (at - grid.origin[axis]) / grid.unit[axis]);
  const system = grid?.real === false ? `legacy${own ? ` ${known.form.elements[number].type}` : ""} · ` : "";
  setText($("units"), units ? units.map((each) => each.toFixed(2)).join(", ") : "");
  setText($("pixels"), `${system}${x}, ${y} px`);
}

function moveTo(x, y, picking = mode.editing) {
  pointer = [x, y];
  showCoordinates(x, y);
  hint(picking && !known.draft ? elementAt(x, y) : null);
  clearTimeout(restTimer);
  if (picking) return;
  sendInTurn({ type: "move", x, y });
  restTimer = setTimeout(() => send({ type: "rest" }), TOOLTIP_DELAY);
}

function release(button = "left") {
  inTurn(() => {
    waiting ??= [];
    send({ type: "release", button });
  });
}

/** The keyboard's pointer starts in the middle of the selection, or of the form. */
export function movePointer(across, down) {
  const [left, top, right, bottom] = known.boxes?.[selection.picked]?.[1] ?? known.form.bounds;
  const [x, y] = $("cross").hidden ? [(left + right) >> 1, (top + bottom) >> 1] : pointer;
  const within = (at, length) => Math.min(Math.max(at, 0), length - 1);
  moveTo(within(x + across, picture.width), within(y + down, picture.height));
  $("cross").hidden = false;
  place($("cross"), [...pointer, ...pointer]);
  $("cross").scrollIntoView({ block: "nearest", inline: "nearest" });
  stage.focus();
}

export function clickAtPointer(button = "left") {
  if ($("cross").hidden) return;
  if (mode.editing) return select(elementAt(...pointer));
  sendInTurn({ type: "press", button });
  release(button);
}

/** Scrolls the form and the stage until an element shows. */
export async function reveal(number) {
  const [whole, seen] = known.boxes?.[number] ?? [];
  if (!whole) return;
  if (`${whole}` !== `${seen}`) {
    send({ type: "reveal", element: number });
    await synced();
  }
  $("marks").lastChild?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

/** A click on an element, from the keyboard. */
export function clickOn(number) {
  const [left, top, right, bottom] = known.boxes[number]?.[1] ?? [0, 0, 0, 0];
  if (right <= left) return;
  moveTo((left + right) >> 1, (top + bottom) >> 1);
  sendInTurn({ type: "press" });
  release();
  if (["field", "pwdfield", "textarea"].includes(known.form.elements[number].type)) stage.focus();
}

export function giveKeys() {
  stage.focus();
  waiting ??= [];
  send({ type: "focus" });
}

const isPicking = (event) => event.altKey || mode.editing;

function point(event) {
  $("cross").hidden = true;
  moveTo(...pixelOf(event), isPicking(event));
}

// Mouse events, because pointer events tell of only one button at a time.
picture.onmousedown = (event) => {
  if (mode.editing || !BUTTONS[event.button]) return;
  event.preventDefault();
  stage.focus({ preventScroll: true, focusVisible: false });
  point(event);
  if (event.altKey) return select(selection.hinted);
  const near = lastPress && Math.hypot(event.x - lastPress.x, event.y - lastPress.y) < DOUBLE_CLICK.reach;
  const double = !!near && !event.button && event.timeStamp - lastPress.timeStamp < DOUBLE_CLICK.time;
  lastPress = double || event.button ? null : event;
  sendInTurn({ type: "press", button: BUTTONS[event.button], shift: event.shiftKey, double });
};
picture.onmouseup = (event) => isPicking(event) || !BUTTONS[event.button] || release(BUTTONS[event.button]);
picture.onpointerdown = (event) => isPicking(event) || picture.setPointerCapture(event.pointerId);
picture.oncontextmenu = () => mode.editing;
picture.onpointermove = point;
picture.onpointerleave = () => {
  if (!$("cross").hidden) return;
  hint(null);
  if (!mode.editing) sendInTurn({ type: "leave" });
};

function turnWheel(event) {
  // Over what does not scroll, the wheel pans a picture that is larger than the stage.
  const pans = stage.scrollHeight > stage.clientHeight && !known.scrolls;
  if (!event.ctrlKey && (pans || event.shiftKey || event.altKey || !event.deltaY)) return;
  event.preventDefault();
  wheeled += event.deltaMode ? event.deltaY * WHEEL_NOTCH : event.deltaY;
  if (Math.abs(wheeled) < WHEEL_NOTCH) return;
  const notches = Math.sign(wheeled) * Math.max(Math.round(Math.abs(wheeled) / 120), 1);
  wheeled = 0;
  if (event.ctrlKey) return zoomBy(-notches);
  const [x, y] = pixelOf(event);
  if (mode.editing) send({ type: "move", x, y });
  send({ type: "wheel", notches });
  if (mode.editing) send({ type: "leave" });
}
picture.addEventListener("wheel", turnWheel, { passive: false });

/** What a key is to the form, if it is anything. Pasting is left to the browser. */
function eventFor(event) {
  const [{ key, shiftKey }, ctrl] = [event, isCommand(event)];
  const name = key.match(NAMED_KEYS)?.[1] ?? (ctrl && key.match(/^[acx]$/i)?.[0]);
  if (key === "Escape") return { type: "blur" };
  if (name) return { type: "key", name: `${ctrl ? "ctrl+" : ""}${shiftKey ? "shift+" : ""}${name}` };
  if (!ctrl && [...key].length === 1) return { type: "keys", keys: key };
}

const TEXT_INPUTS = "select, textarea, input:not([type=range], [type=checkbox])";

/** Whether a key is for an input, a menu or a dialog of the page. */
export const isForPage = ({ target }) =>
  !!(target.matches(TEXT_INPUTS) || target.closest(":popover-open") || document.querySelector("dialog[open]"));

const isTyping = () => known.typing && !mode.editing;

/** Keeps the keys back until `work` is done, since it may open a form that has a field. */
export async function holdingKeys(work) {
  waiting ??= [];
  holds += 1;
  try {
    return await work();
  } finally {
    holds -= 1;
    await synced();
  }
}

// A field that has the form's focus gets every letter, wherever the browser's focus is. Only the
// keys that work a list or a button of the page stay with that.
function takeKey(event) {
  const forForm = eventFor(event);
  if (!forForm || mode.editing || isForPage(event) || !(waiting || known.typing)) return;
  const isOnControl = ![stage, document.body].includes(event.target);
  if (isOnControl && (forForm.type === "key" || event.key === " " || !known.typing)) return;
  if (forForm.type === "blur" && document.querySelector(":popover-open")) return;
  event.preventDefault();
  event.stopPropagation();
  if (waiting) return void waiting.push(() => stage.dispatchEvent(new KeyboardEvent("keydown", event)));
  stage.focus({ preventScroll: true, focusVisible: false });
  if (forForm.type === "blur") waiting = [];
  send(forForm);
}
document.addEventListener("keydown", takeKey, true);
on("settled", () => {
  if (holds) return;
  const held = waiting ?? [];
  waiting = null;
  // They were pressed in Use. In Edit they would change the file.
  if (!mode.editing) for (const press of held) press();
});
function paste(keys) {
  if (waiting) waiting.push(() => paste(keys));
  else if (known.typing) send({ type: "paste", keys });
}
document.addEventListener("paste", (event) => {
  if (!mode.editing && !isForPage(event)) paste(event.clipboardData.getData("text"));
});
for (const name of ["typing", "mode"]) on(name, () => ($("typing").hidden = !isTyping()));
on("arranged", () => pointer && place($("cross"), [...pointer, ...pointer]));
$("reset").onclick = () => send({ type: "reset" });
