// The editor's commands. Each is saved to the file at once, and the page then shows the file.

import { choose, question } from "./dialogs.js";
import { $, make, matches, toast } from "./dom.js";
import { reveal } from "./hand.js";
import { ask, known, on, synced } from "./link.js";
import { kept } from "./memory.js";
import { setEditing } from "./mode.js";
import { formNumber, select, selection } from "./selection.js";

const RESELECTING = ["add", "duplicate", "delete", "reorder"];

let queue = Promise.resolve();
let nudged = null; // waits for its turn, so further keys can join it
const agreed = new Set(); // each question is asked once

export const gridStep = () => +$("snap").value;

async function save(message) {
  const full = { revision: known.form.revision, elements: selection.all, ...message };
  const answer = await ask("edit", full);
  if (!answer.question) return answer;
  const gist = answer.question.replace(/`[^`]*`$/, ""); // without the code, which each edit changes
  const asked = { title: "More than this may change", text: answer.question, button: "Change it" };
  if (!agreed.has(gist) && !(await question(asked))) return {};
  agreed.add(gist);
  return ask("edit", { ...full, confirmed: true });
}

/** One at a time, each on the form that the last has made. Resolves to whether it was saved. */
export function edit(message, beforeRedraw = () => {}) {
  return (queue = queue.then(async () => {
    if (message === nudged) nudged = null;
    const answer = await save(message).catch((error) => ({ note: error.message, refused: true }));
    if (answer.note) toast(answer.note);
    beforeRedraw();
    await synced();
    if (answer.selected && RESELECTING.includes(message.action)) select(...answer.selected);
    return !answer.refused;
  }));
}

export function editSelection(action, more = {}) {
  if (selection.all.length) edit({ action, ...more });
}

/** With nothing selected, resizing is the form's. */
export function nudge(x, y, resizing) {
  if (nudged?.resizing === resizing) return Object.assign(nudged, { x: nudged.x + x, y: nudged.y + y });
  const target = selection.all.length ? {} : { elements: [formNumber()] };
  edit((nudged = { action: "nudge", x, y, resizing, step: gridStep(), ...target }));
}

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
