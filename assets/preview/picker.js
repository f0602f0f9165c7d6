// The library of named animations.

import { question } from "./dialogs.js";
import { $, ListBox, copy, highlighted, icon, isPressed, make, plural, prose } from "./dom.js";
import { seconds, setPressed, setText, thumbnail, toast } from "./dom.js";
import { ask, known, on, refresh, synced, wanted } from "./link.js";
import { hint, selection } from "./selection.js";
import { restart } from "./timeline.js";

const MOST_MISSING = 4;

const entryOf = (text) => known.library?.entries.find((each) => each.reference === text);
const entries = new ListBox($("entries"), { choose, activate: () => $("try").click() });

function summary({ frames, length, period }) {
  const time = length === null ? `loops every ${seconds(period)}` : `lasts ${seconds(length)}`;
  return `${plural(frames, "frame")}, ${time}`;
}

function choose(reference) {
  $("reference").value = reference;
  change();
}

function change() {
  const [reference, trying] = [$("reference").value.trim(), isPressed($("try"))];
  const pick = { reference, once: $("once").checked, element: $("spot").value, trying };
  wanted.picker = $("library-panel").hidden ? undefined : pick;
  entries.mark(reference);
  showActions();
  if (trying && wanted.picker) restart();
  else refresh();
}

/** The entry that saving would replace. A sequence and an activity may have the same name. */
function entryNamed(name) {
  const kind = /^\{.*"(pool|intro)"/s.test($("reference").value.trim()) ? "activity" : "sequence";
  return known.library?.entries.find((each) => each.name === name && each.kind === kind);
}

function showActions() {
  const reference = $("reference").value.trim();
  const [entry, name] = [entryOf(reference), $("name").value.trim()];
  $("delete").hidden = !entry;
  $("saving").hidden = $("once-label").hidden = !!entry || !reference;
  $("save").disabled = !name;
  $("try").disabled = $("spot").disabled = !$("spot").value;
  setText($("save"), entryNamed(name) ? "Replace" : "Save");
  setText($("delete"), "Delete");
}

async function edit(action, name) {
  const replace = action === "save" && !!entryNamed(name);
  const text = `There is an animation \`${name}\` already. It will be lost.`;
  if (replace && !(await question({ title: "Replace it?", text, button: "Replace" }))) return;
  try {
    const notes = await ask("library", { ...wanted.picker, action, name, replace });
    await synced();
    toast([`${action === "save" ? "Saved" : "Deleted"} \`${name}\``, ...notes].join("; "));
    $("name").value = "";
    choose(action === "save" ? (entryNamed(name)?.reference ?? name) : "");
    $("entries").focus();
  } catch (error) {
    toast(error.message);
    showActions();
  }
}

function entryItem(reference) {
  const entry = entryOf(reference);
  const title = make("p", "", make("b", "", entry.name));
  if (entry.kind === "activity") title.append(make("span", "badge", "activity"));
  return [
    thumbnail(entry.thumbnail),
    make("div", "", title, make("p", "hint", summary(entry))),
    entry.missing.length && make("span", "badge warning", `${entry.missing.length} missing`),
  ];
}

on("library", ({ path, error, entries: all, spots }) => {
  const references = all.map((entry) => entry.reference);
  entries.fill(references, entryItem);
  const advice = `No named animations yet. Write one below, and save it to \`${path}\`.`;
  $("library-note").hidden = all.length > 0;
  $("library-note").replaceChildren(make("span", error && "error", ...prose(error || advice)));
  const chosen = $("spot").value;
  $("spot").replaceChildren(...spots.map(([name]) => new Option(`on ${name}`, name)));
  if (!spots.length) $("spot").append(new Option("No element to play on", ""));
  if (spots.some(([name]) => name === chosen)) $("spot").value = chosen;
  else followSelection();
  if (wanted.picker?.element === $("spot").value) showActions();
  else change();
});

on("look", (look) => {
  $("look").hidden = !look || !!look.error;
  $("look-error").hidden = !look?.error;
  $("look-error").replaceChildren(...prose(look?.error ?? ""));
  if ($("look").hidden) return;
  const missing = look.missing.slice(0, MOST_MISSING).map((each) => `Missing ${each}`);
  const more = look.missing.length - missing.length;
  const remark = (severity) => (text) => make("li", "", icon(severity), make("span", "", ...prose(text)));
  $("strip").replaceChildren(...look.thumbnails.map(thumbnail));
  setText($("facts"), summary(look));
  $("remarks").replaceChildren(
    ...[...missing, ...(more ? [`and ${more} more`] : [])].map(remark("warning")),
    ...look.notes.map(remark("note")),
  );
  $("emitted").replaceChildren(...highlighted(look.text));
});

function followSelection() {
  const spot = known.library?.spots.find(([, number]) => number === selection.picked);
  if (!spot || spot[0] === $("spot").value) return;
  $("spot").value = spot[0];
  change();
}

let followed = null;

on("selection", () => {
  if (followed !== selection.picked) followSelection();
  followed = selection.picked;
});
on("tab", change);
$("reference").oninput = $("once").onchange = $("spot").onchange = change;
$("spot").onpointerenter = () => hint(known.library.spots[$("spot").selectedIndex]?.[1]);
$("spot").onpointerleave = () => hint(null);
$("name").oninput = $("delete").onblur = showActions;
$("name").onkeydown = (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault(); // or it would also answer the question that saving may ask
  $("save").click();
};
$("save").onclick = () => edit("save", $("name").value.trim());
$("copy-emitted").onclick = () => copy(known.look.text);
$("try").onclick = () => {
  setPressed($("try"), !isPressed($("try")));
  change();
};
$("delete").onclick = (event) => {
  if (event.detail > 1) return; // a double click is no answer to the question
  if ($("delete").textContent === "Delete") setText($("delete"), "Really delete?");
  else edit("delete", wanted.picker.reference);
};
