// The panel of the selection: its parameters, each in an input of its kind.

import { choose } from "./dialogs.js";
import { $, copy, cut, icon, make, plural, prose, sentence, setText, thumbnail } from "./dom.js";
import { edit } from "./edits.js";
import { ask, known, on } from "./link.js";
import { mode, setEditing } from "./mode.js";
import { Chosen, selection } from "./selection.js";

const HALVES = ["x", "y", "width", "height", "columns", "rows"];

let shown = { key: "", chosen: new Chosen([]), controls: [], pickers: [] };

const isShown = () => `${shown.chosen.numbers}` === `${selection.all}`;

/** What was typed stays in its input if it is refused, so that it is not lost. */
async function submit(control, message) {
  if (!mode.editing) return showDetails();
  control.ariaInvalid = null;
  control.dataset.typed = "";
  const saved = await edit({ chosen: shown.chosen, ...message, value: control.value });
  if (saved) delete control.dataset.typed;
  else control.ariaInvalid = "true";
  showDetails();
}

function watch(control, message) {
  control.oninput = () => (control.dataset.typed = "");
  control.onchange = () => submit(control, message);
  control.onkeydown = (event) => {
    if (event.key === "Escape") {
      delete control.dataset.typed;
      control.ariaInvalid = null;
      showDetails();
    } else if (event.key === "Enter" && !event.shiftKey && control.matches("textarea")) {
      event.preventDefault();
      control.blur();
      control.focus();
    }
  };
}

function setFrom(control, value) {
  control.value = value;
  control.onchange();
}

function texturePicker(control) {
  const button = make("button", "", icon("image"));
  button.title = button.ariaLabel = "Choose a texture";
  button.onclick = async () => {
    const name = await choose("Choose a texture", async (filter) => {
      const { textures, more } = await ask("ask", { about: "textures", filter: filter.value });
      return { rows: textures.map(([each, pixels]) => [each, [thumbnail(pixels), cut(each)]]), more };
    });
    if (name) setFrom(control, name);
  };
  return button;
}

/** A colour of a form as `#rrggbb`, and the digits of its opacity. The browser knows the same names. */
function partsOf(color) {
  const [, plain, alpha = ""] = color.trim().match(/^(#[\da-f]{6}|#[\da-f]{3}|[a-z]+)#?([\da-f]{1,2})?$/i) ?? [];
  const pen = make("canvas").getContext("2d");
  pen.fillStyle = plain;
  return [pen.fillStyle[0] === "#" ? pen.fillStyle : "#000000", alpha.padEnd(2, alpha)];
}

function colorPicker(control) {
  const picker = Object.assign(make("input"), { type: "color", ariaLabel: "Choose a colour" });
  picker.onchange = () => setFrom(control, picker.value + partsOf(control.value)[1]);
  return picker;
}

function containerRow({ container, containers }) {
  const options = containers.map((number) => new Option(known.form.elements[number].source.slice(0, 60), number));
  const control = make("select", "", new Option("the form", -1), ...options, new Option("a new container", "new"));
  Object.assign(control, { value: container, ariaLabel: "inside" });
  control.onchange = async () => {
    const into = +control.value >= 0 ? new Chosen([+control.value]) : -1;
    if (!(await edit({ action: control.value === "new" ? "group" : "regroup", into }))) control.value = container;
  };
  return make("label", "", make("span", "", "inside"), control);
}

function rowFor({ label, kind, value, choices, locked }, chosen) {
  const isText = ["text", "hypertext"].includes(kind);
  const control = make(choices.length && !locked ? "select" : isText ? "textarea" : "input");
  if (control.matches("select")) {
    control.append(...[...new Set([value, ...choices])].map((each) => new Option(each || "default", each)));
  }
  Object.assign(control, { spellcheck: false, ariaLabel: label });
  if (isText) control.rows = Math.min(value.split("\n").length, 4);
  watch(control, { action: "set", label, chosen });
  const picker = !locked && { texture: texturePicker, color: colorPicker }[kind]?.(control);
  const row = make("label", HALVES.includes(label) && "half", make("span", "", label), control, picker);
  return { row, control, picker };
}

function notesOn({ warning, inputs }) {
  const computed = inputs.filter((each) => each.locked?.computed).map((each) => each.label);
  const reasons = inputs.map((each) => each.locked?.why);
  return [warning, computed.length && `Computed by Lua: ${computed.join(", ")}.`, ...new Set(reasons)];
}

function showNotes(notes) {
  const lines = notes.filter(Boolean).map((note) => make("span", "", ...prose(sentence(note))));
  $("detail-note").replaceChildren(...lines);
  $("detail-note").hidden = !lines.length;
}

function showContainer(details) {
  const old = $("container-row");
  const key = JSON.stringify(details && [details.container, details.containers, known.form.revision]);
  if (old && old.dataset.key === key) return;
  const hadFocus = old?.contains(document.activeElement);
  old?.remove();
  if (!details) return;
  const row = Object.assign(containerRow(details), { id: "container-row" });
  row.dataset.key = key;
  $("inputs").append(row);
  if (hadFocus) row.control.focus();
}

function showDetails() {
  const details = known.details;
  if (known.readonly) showNotes([mode.editing && known.readonly]);
  else if (!details || `${details.elements}` !== `${selection.all}`) return;
  else showNotes(notesOn(details));
  const inputs = known.readonly ? [] : details.inputs;
  const shape = inputs.map((each) => [each.label, each.locked, each.choices.length && each.value]);
  const key = JSON.stringify(shape);
  if (key !== shown.key || !isShown()) {
    const focused = shown.controls.indexOf(document.activeElement);
    const chosen = new Chosen(selection.all);
    const rows = inputs.map((each) => rowFor(each, chosen));
    $("inputs").replaceChildren(...rows.map((each) => each.row));
    shown = { key, chosen, controls: rows.map((each) => each.control), pickers: rows.map((each) => each.picker) };
    shown.controls[focused]?.focus();
  }
  showContainer(!known.readonly && mode.editing && details.containers && details);
  const values = [...inputs.map((each) => each.value), known.form.elements[selection.picked]?.source ?? ""];
  [...shown.controls, $("source")].forEach((control, index) => {
    if (!("typed" in control.dataset)) control.value = values[index];
    control.readOnly = !mode.editing || !!inputs[index]?.locked;
    if (shown.pickers[index]?.type === "color") shown.pickers[index].value = partsOf(control.value)[0];
  });
  $("source").readOnly ||= !!(known.readonly || details.locked) || values.at(-1).endsWith("…");
}

function showSelection() {
  const [element, count] = [known.form?.elements[selection.picked], selection.all.length];
  $("detail").hidden = !element || !$("library-panel").hidden;
  if (!element) return;
  const line = `${element.file ?? "line"}${element.file ? ":" : " "}${element.line}`;
  const title = count > 1 ? plural(count, "element") : element.name || element.type || "Stray text";
  $("detail-title").replaceChildren(cut(title), count > 1 ? "" : make("span", "hint", line));
  $("arrange").hidden = !mode.editing || !!known.readonly;
  $("spread-across").disabled = $("spread-down").disabled = count < 3;
  $("source").hidden = $("box").hidden = count > 1;
  if (!isShown()) {
    delete $("source").dataset.typed;
    $("source").ariaInvalid = null;
  }
  if (!("typed" in $("source").dataset)) $("source").value = element.source;
  const [left, top, right, bottom] = known.boxes?.[selection.picked]?.[0] ?? [];
  const system = (known.grids?.[selection.picked] ?? known.form.grid)?.real ? "Real" : "Legacy";
  const [x, y] = element.units ?? [];
  const box = `${system} coordinates · at ${x}, ${y} in the form · ${right - left}×${bottom - top} px`;
  setText($("box"), element.units ? box : "");
  showDetails();
}

export const focusInspector = () => (shown.controls[0] ?? $("source")).focus();

for (const name of ["selection", "tab", "mode", "details", "readonly"]) on(name, showSelection);
on("boxes", () => $("detail").hidden || known.draft || showSelection());
watch($("source"), { action: "source" });
// In Use no key changes a file, so only a click leads from here to Edit.
for (const id of ["inputs", "source"]) $(id).onclick = (event) => event.detail && !mode.editing && setEditing(true);
$("copy-source").onclick = () => copy(selection.all.map((number) => known.form.elements[number].source).join("\n"));
