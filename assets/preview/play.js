// Playing the mod: what can be opened, what was sent, and the game's time.

import { question } from "./dialogs.js";
import { $, ListBox, cut, isPressed, make, matches, moreNote, prose, setPressed, setText, toast } from "./dom.js";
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

async function act(message) {
  await holdingKeys(() => ask("play", message).catch((error) => toast(error.message)));
}

/** A command with parameters is put in the filter too, so that they can be added. */
function openThing({ kind, name, params }) {
  if (mode.editing) setEditing(false);
  if (params && !params.startsWith("[")) {
    $("thing-filter").value = `${name} `;
    $("thing-filter").focus();
    showThings();
  } else $("stage").focus({ focusVisible: false });
  act({ action: "open", kind, name });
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
    const give = ["node", "item"].includes(kind) && make("button", "plain give", "Give");
    if (give) {
      give.title = "Put a stack of it in the player's inventory";
      give.onclick = (event) => {
        event.stopPropagation();
        act({ action: "open", kind: "give", name });
      };
    }
    return [cut(name), make("span", "text hint", params), give, make("span", "badge", kind)];
  });
  const more = found.length - MOST_LISTED;
  $("more-things").hidden = more <= 0 && found.length > 0;
  setText($("more-things"), more > 0 ? moreNote(more) : "Nothing matches.");
}

function entryFor({ kind, text, fields }) {
  const pairs = Object.entries(fields ?? {}).map(([name, value]) =>
    make("p", "", make("span", "type", name), ` = ${JSON.stringify(value)}`),
  );
  return make("li", kind, make("p", kind === "error" ? "" : "hint", ...prose(text)), ...pairs);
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
  setText($("nothing-text"), "No form is open. Choose something to open in the Play tab.");
}

// The game's time passes only while somebody plays, so that a story has no long, empty waits.
let ticking = false;
setInterval(async () => {
  const attended = document.hasFocus() && !mode.editing && !document.querySelector("dialog[open]");
  if (ticking || !isPlaying() || wanted.file !== PLAY || !attended || isPressed($("pause-world"))) return;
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
on("log", (log) => {
  $("sent").replaceChildren(...log.map(entryFor));
  $("sent").scrollTop = $("sent").scrollHeight;
});
kept($("thing-filter")).oninput = showThings;
$("thing-filter").onkeydown = (event) => {
  const typed = $("thing-filter").value.trim();
  if (!["Enter", "ArrowDown"].includes(event.key)) return;
  event.preventDefault();
  if (event.key === "Enter" && typed.startsWith("/")) return openThing({ kind: "command", name: typed });
  things.mark(matching()[0]);
  $("things").focus();
};
$("things").addEventListener("keydown", (event) => {
  if (event.key !== "g") return;
  event.preventDefault();
  $("things").querySelector("[aria-selected] .give")?.click();
});
$("start-playing").onclick = () => chooseFile(PLAY);
$("start-over").onclick = () => act({ action: "restart" });
$("pause-world").onclick = () => setPressed($("pause-world"), !isPressed($("pause-world")));
$("save-story").onclick = () => {
  const save = async (name) => toast(`Saved \`${await ask("play", { action: "save", name })}\``);
  const text = "A story repeats what you did here. Use it as a test, or to make a GIF.";
  question({ title: "Save as story", text, button: "Save", name: "play", ending: ".story", act: save });
};
