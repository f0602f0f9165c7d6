// The editor's commands. Each is saved to the file at once, and the page then shows the file.

import { choose, question } from "./dialogs.js";
import { $, make, matches, toast } from "./dom.js";
import { reveal } from "./hand.js";
import { ask, emit, known, on, synced, wanted } from "./link.js";
import { kept } from "./memory.js";
import { setEditing } from "./mode.js";
import { Chosen, formNumber, selection } from "./selection.js";

const RESELECTING = ["add", "duplicate", "delete", "reorder", "group", "regroup"];
const NEED_NO_ELEMENT = ["add", "undo", "redo"];

let queue = Promise.resolve();
let pending = 0;
let nudged = null; // waits for its turn, so further keys can join it

export const isSaving = () => pending > 0;
export const gridStep = () => +$("snap").value;

async function save({ chosen, into, ...message }, file) {
  const elements = chosen.numbers;
  const isGone = !(elements.length || NEED_NO_ELEMENT.includes(message.action)) || into?.numbers?.length === 0;
  if (isGone || file !== wanted.file) throw new Error("that element is no longer there, so nothing was changed");
  const full = { ...message, revision: known.form.revision, elements, into: into?.numbers?.[0] ?? into };
  const answer = await ask("edit", full);
  if (!answer.question) return answer;
  const asked = { title: "More than this may change", text: answer.question, button: "Change it" };
  return (await question(asked)) ? ask("edit", { ...full, confirmed: true }) : { refused: true };
}

/**
 * One at a time, each on the form that the last has made, and on the elements that were `chosen`
 * when it was asked for. Resolves to whether it was saved.
 */
export function edit(message, beforeRedraw = () => {}) {
  const [chosen, file] = [(message.chosen ??= selection.chosen), wanted.file];
  if (message !== nudged) nudged = null; // later keys must not overtake this
  pending += 1;
  return (queue = queue.then(async () => {
    if (message === nudged) nudged = null;
    const answer = await save(message, file).catch((error) => ({ note: error.message, refused: true }));
    if (answer.note) toast(answer.note);
    beforeRedraw();
    await synced();
    pending -= 1;
    if (answer.selected && RESELECTING.includes(message.action)) {
      chosen.numbers = answer.selected;
      emit("selection");
    }
    return !answer.refused;
  }));
}

export function editSelection(action, more = {}) {
  if (selection.all.length) edit({ action, ...more });
}

/** With nothing selected, resizing is the form's. */
export function nudge(x, y, resizing) {
  const chosen = selection.all.length ? selection.chosen : theForm();
  const joins = nudged?.resizing === resizing && `${nudged.chosen.numbers}` === `${chosen.numbers}`;
  if (joins) Object.assign(nudged, { x: nudged.x + x, y: nudged.y + y });
  else edit((nudged = { action: "nudge", x, y, resizing, step: gridStep(), chosen }));
}

export const theForm = () => new Chosen([formNumber()]);

export async function add() {
  const palette = await ask("ask", { about: "palette" }).catch((error) => toast(error.message));
  if (!palette) return;
  const name = await choose("Add an element", async (filter) => {
    const named = palette.filter((each) => matches(each.name, filter));
    const described = palette.filter((each) => matches(`${each.name} ${each.about}`, filter));
    const row = (each) => [each.name, [make("span", "mono type", each.name), make("span", "text hint", each.about)]];
    const exact = named.filter((each) => each.name === filter.value.trim());
    return { rows: [...new Set([...exact, ...named, ...described])].map(row) };
  });
  if (!name) return;
  setEditing(true);
  $("stage").focus();
  if (await edit({ action: "add", name })) reveal(selection.picked);
}

on("history", ([done, undone]) => ([$("undo").disabled, $("redo").disabled] = [!done, !undone]));
on("readonly", (reason) => ($("add").disabled = !!reason));
kept($("snap"));
$("add").onclick = add;
$("undo").onclick = () => edit({ action: "undo" });
$("redo").onclick = () => edit({ action: "redo" });
$("duplicate").onclick = () => editSelection("duplicate");
$("remove").onclick = () => editSelection("delete");
$("raise").onclick = (event) => editSelection("reorder", { places: event.shiftKey ? 1e6 : 1 });
$("lower").onclick = (event) => editSelection("reorder", { places: event.shiftKey ? -1e6 : -1 });
$("spread-across").onclick = () => editSelection("distribute", { down: false });
$("spread-down").onclick = () => editSelection("distribute", { down: true });
for (const button of document.querySelectorAll("[data-align]")) {
  button.onclick = () => editSelection("align", { side: button.dataset.align });
}
