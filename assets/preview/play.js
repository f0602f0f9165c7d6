// Playing the mod: what can be opened, what was sent, and the game's time.

import { $, ListBox, cut, isCommand, isPressed, make, matches, moreNote, setPressed, setText, toast } from "./dom.js";
import { PLAY, chooseFile } from "./files.js";
import { holdingKeys } from "./hand.js";
import { ask, known, on, send, synced, wanted } from "./link.js";
import { keep, kept, recall } from "./memory.js";
import { mode, setEditing } from "./mode.js";
import { showTab } from "./tabs.js";

const TICK = 100; // milliseconds
const MOST_LISTED = 300;

export const isPlaying = () => known.place?.file === PLAY;

const things = new ListBox($("things"), {
  choose: (thing) => things.mark(thing),
  activate: openThing,
  clickActivates: true,
});

let acting = 0;

/** Without a message, it only catches up with what a dialog has done. */
export async function act(message) {
  acting += 1;
  const note = await holdingKeys(async () => message && ask("play", message).catch((error) => error.message));
  acting -= 1;
  if (note) toast(note);
}

/** Opens a thing, unless `how` is "punch", "dig" or "add". */
export function doThing({ kind, name, at }, how) {
  if (mode.editing) setEditing(false);
  if (!how && kind !== "give") $("stage").focus({ focusVisible: false });
  const keys = ["sneak", "aux1"].filter((key) => $(`key-${key}`).checked);
  return act({ action: "do", kind, name, at, how, keys });
}

/** A command with parameters is put in the filter too, so that they can be added. */
function openThing(thing) {
  doThing(thing);
  if (!thing.params || thing.params.startsWith("[")) return;
  $("thing-filter").value = `${thing.name} `;
  $("thing-filter").focus();
  showThings();
}

/** It shows in the row under the pointer. From the keyboard, its first letter presses it. */
export function rowButton(text, title, action) {
  const button = Object.assign(make("button", "plain action", text), { title, tabIndex: -1 });
  button.onclick = (event) => {
    event.stopPropagation();
    action();
  };
  return button;
}

function matching() {
  const typed = $("thing-filter").value.trim();
  const filter = { value: typed.startsWith("/") ? typed.split(" ")[0] : typed };
  // What the other mods have is listed only for those who look for it.
  return (known.things ?? []).filter((each) => (each.own || typed) && matches(`${each.name} ${each.kind}`, filter));
}

function showThings() {
  const found = matching();
  things.fill(found.slice(0, MOST_LISTED), (thing) => {
    const { kind, name, params } = thing;
    return [
      cut(name),
      make("span", "text hint", params),
      ["node", "entity"].includes(kind) && rowButton("New", "Put one more into the world (N)", () => doThing(thing, "add")),
      ["node", "item"].includes(kind) && rowButton("Give", "Put a stack of it in the inventory (G)", () => doThing({ kind: "give", name })),
      make("span", "badge", kind),
    ];
  });
  const more = found.length - MOST_LISTED;
  $("more-things").hidden = more <= 0 && found.length > 0;
  setText($("more-things"), more > 0 ? moreNote(more) : "Nothing matches.");
}

function showState() {
  if (!known.place) return;
  $("tab-play").hidden = !known.place.playable;
  $("reset").disabled = isPlaying();
  [$("playing").hidden, $("not-playing").hidden] = [!isPlaying(), isPlaying()];
  if (!known.place.playable && !$("play-panel").hidden) showTab("tab-problems");
  if (!isPlaying()) return;
  $("nothing").hidden = !known.closed;
  $("first-form").hidden = true;
  setText($("nothing-text"), "No form is open. Click something in the Play tab.");
}

// The game's time passes only while somebody plays, so that a story has no long, empty waits.
let ticking = false;
setInterval(async () => {
  const attended = document.hasFocus() && !mode.editing && !document.querySelector("dialog[open]");
  if (ticking || acting || !isPlaying() || wanted.file !== PLAY || !attended || isPressed($("pause-world"))) return;
  ticking = true;
  send({ type: "wait", time: TICK });
  await synced();
  ticking = false;
}, TICK);

on("place", () => {
  if (isPlaying() && !recall("played")) showTab("tab-play");
  keep("played", isPlaying());
});
for (const name of ["place", "closed", "error"]) on(name, showState);
on("things", showThings);
kept($("thing-filter")).oninput = showThings;
$("thing-filter").onkeydown = (event) => {
  const typed = $("thing-filter").value.trim();
  if (!["Enter", "ArrowDown"].includes(event.key)) return;
  event.preventDefault();
  if (event.key === "Enter" && typed.startsWith("/")) return openThing({ kind: "command", name: typed });
  things.mark(matching()[0]);
  $("things").focus();
};
for (const list of [$("things"), $("present")]) {
  list.addEventListener("keydown", (event) => {
    const buttons = [...list.querySelectorAll("[aria-selected] .action")];
    const button = buttons.find((each) => each.textContent[0].toLowerCase() === event.key);
    if (!button || isCommand(event)) return;
    event.preventDefault();
    button.click();
  });
}
$("start-playing").onclick = () => chooseFile(PLAY);
$("pause-world").onclick = () => setPressed($("pause-world"), !isPressed($("pause-world")));
