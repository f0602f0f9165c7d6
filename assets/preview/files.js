// Which file is open, the list of a folder's files, and new ones. The address holds the choice.

import { question } from "./dialogs.js";
import { $, ListBox, cut, make, matches, setText } from "./dom.js";
import { ask, emit, known, on, open, refresh, synced, wanted } from "./link.js";
import { keep, kept, recall } from "./memory.js";
import { setEditing } from "./mode.js";
import { select } from "./selection.js";

/** Stands for the mod on a server, in the place of a file's name. */
export const PLAY = ":play";

const SKETCH = ":sketch:";
const QUIET = 1500; // milliseconds after a save, before the sketches are listed again

let sketches = [];
let listing;

const list = new ListBox($("files"), { choose: chooseFile });

function show(file) {
  list.mark(file);
  select();
  open(file);
}

export function chooseFile(file) {
  if (file !== wanted.file) history.pushState(null, "", `#${new URLSearchParams({ file })}`);
  show(file);
}

function listed() {
  const { files = [], folder, playable } = known.place ?? {};
  const [isLua, played] = [(file) => file.endsWith(".lua"), folder && playable ? [PLAY] : []];
  // A mod's Lua files seldom run alone, so they come last.
  const [first, last] = played.length ? [files.filter((file) => !isLua(file)), files.filter(isLua)] : [files, []];
  return [...played, ...first, ...sketches.map((each) => each.file), ...last];
}

const matching = () => listed().filter((file) => matches(`${file} ${sketchOf(file)?.place ?? ""}`, $("file-filter")));
const sketchOf = (file) => sketches.find((each) => each.file === file);

export function turnFile(direction) {
  const files = matching();
  if (files.length) chooseFile(files.at((files.indexOf(wanted.file) + direction) % files.length));
}

export function chooseForm(take) {
  wanted.take = take;
  select();
  refresh();
}

function showList() {
  list.fill(matching(), (file) => {
    if (file === PLAY) return [make("span", "text", "Play the mod"), make("span", "badge note", "live")];
    if (sketchOf(file)) return [cut(sketchOf(file).place, "text"), make("span", "badge", "sketch")];
    const [, name, kind] = file.match(/^(.*)\.(\w+)$/s);
    return [cut(name, "text"), kind !== "formspec" && make("span", "badge", kind)];
  });
  $("no-files").hidden = matching().length > 0;
  $("folder").hidden = $("fold-files").hidden = !listed().length;
  const sketch = sketchOf(known.place?.file);
  $("sketched").hidden = !sketch;
  const unknown = sketch?.whole ? "Unknown values are placeholders." : "Parts of it are only known in the game.";
  setText($("sketched"), `A sketch, read from ${sketch?.place}. ${unknown}`);
}

async function listSketches() {
  const found = await ask("sketches", {}).catch(() => sketches);
  if (JSON.stringify(found) === JSON.stringify(sketches)) return;
  sketches = found;
  showList();
}

on("saved", () => {
  clearTimeout(listing);
  listing = setTimeout(() => synced().then(listSketches), listing ? QUIET : 0);
});

async function newForm() {
  const act = async (name, starter) => chooseFile(await ask("new", { name, starter }));
  const names = ["form", ...Array.from({ length: 99 }, (_, index) => `form${index + 2}`)];
  const name = names.find((each) => ![known.place?.file, ...(known.place?.files ?? [])].includes(`${each}.formspec`));
  if (!(await question({ title: "New form", button: "Create", name, ending: ".formspec", starters: true, act }))) return;
  setEditing(true);
  $("stage").focus();
}

on("place", ({ root, file, files }) => {
  const name = file === PLAY ? `Playing ${root}` : file.replace(SKETCH, "sketch of ");
  wanted.file ||= file;
  $("title").replaceChildren(cut(files.length && file !== PLAY ? `${root} / ${name}` : name));
  $("nothing").hidden = true;
  document.title = `${name} · formspec-anim`;
  showList();
  list.mark(wanted.file);
});

on("form", ({ takes, take, titles }) => {
  $("take").hidden = takes < 2;
  $("take").replaceChildren(...titles.map((title, index) => new Option(title || `Form ${index + 1}`, index)));
  $("take").value = take;
});

// The address may be that of an earlier preview on the same port.
on("unlisted", () => {
  if (wanted.file) {
    history.replaceState(null, "", location.pathname);
    return show("");
  }
  setText($("title"), "No forms yet");
  setText($("nothing-text"), "This folder has no forms yet.");
  emit("shown", (known.shown = false));
  emit("library", (known.library = { error: "Make a form first.", entries: [], spots: [] }));
  $("nothing").hidden = $("first-form").hidden = false;
});

const fileInAddress = () => new URLSearchParams(location.hash.slice(1)).get("file") ?? "";
wanted.file = fileInAddress();
// The function and the form that were chosen belong to one file.
if (recall("file", "") !== wanted.file) {
  wanted.take = -1;
  delete wanted.settings.call;
}
addEventListener("hashchange", () => show(fileInAddress()));
addEventListener("pagehide", () => {
  keep("take", wanted.take);
  keep("file", fileInAddress());
});
kept($("file-filter")).oninput = showList;
$("file-filter").onkeydown = (event) => {
  if (!["Enter", "ArrowDown"].includes(event.key) || !matching().length) return;
  event.preventDefault();
  chooseFile(matching()[0]);
  $("files").focus();
};
$("take").onchange = () => chooseForm(+$("take").value);
$("new").onclick = $("first-form").onclick = newForm;
