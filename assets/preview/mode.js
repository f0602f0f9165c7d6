// Whether the pointer uses the form as a player does, or edits it.

import { $, setPressed } from "./dom.js";
import { emit, on, send } from "./link.js";
import { keep, recall } from "./memory.js";
import { askForDetails, hint } from "./selection.js";

export const mode = { editing: false };

function show(editing) {
  keep("editing", (mode.editing = editing));
  setPressed($("editing"), editing);
  setPressed($("using"), !editing);
  $("stage").classList.toggle("editing", editing);
  [$("edit-tools").hidden, $("reset").hidden] = [!editing, editing];
}

export function setEditing(editing) {
  show(editing);
  hint(null);
  send({ type: editing ? "blur" : "resume" });
  send({ type: "leave" });
  askForDetails(editing);
  emit("mode");
}

on("selection", () => askForDetails(mode.editing));
$("editing").onclick = () => setEditing(true);
$("using").onclick = () => setEditing(false);
show(recall("editing", false));
