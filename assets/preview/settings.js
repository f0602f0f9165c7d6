// The settings of the client that we stand in for, and the downloads.

import { clock } from "./clock.js";
import { $, isPressed, setPressed, toast } from "./dom.js";
import { call, known, on, refresh, wanted } from "./link.js";

function set(name, value) {
  wanted.settings[name] = value;
  refresh();
}

/** The command line and the project may give a value that is not among the presets. */
function show(select, value) {
  if (![...select.options].some((option) => option.value === value)) {
    select.querySelector(".given")?.remove();
    select.append(Object.assign(new Option(value, value), { className: "given" }));
  }
  select.value = value;
}

on("setup", ({ settings: given, languages, backdrop }) => {
  const settings = { ...given, ...wanted.settings };
  const codes = languages.map((code) => new Option(code, code));
  $("language").replaceChildren(new Option("As written", ""), ...codes);
  for (const name of ["window", "gui_scaling", "language", "backdrop"]) {
    show($(name), [settings[name] ?? ""].flat().join("x"));
  }
  for (const name of ["outline", "full_window"]) setPressed($(name), settings[name]);
  $("no-support").checked = !settings.client_support;
  const hex = backdrop.slice(0, 3).map((level) => level.toString(16).padStart(2, "0"));
  $("color").value = `#${hex.join("")}`;
});

for (const name of ["window", "language", "backdrop"]) {
  $(name).onchange = () => set(name, $(name).value);
}
for (const name of ["outline", "full_window"]) {
  $(name).onclick = () => {
    setPressed($(name), !isPressed($(name)));
    set(name, isPressed($(name)));
  };
}
$("gui_scaling").onchange = () => set("gui_scaling", +$("gui_scaling").value);
$("color").oninput = () => set("backdrop", $("color").value);
$("no-support").onchange = () => set("client_support", !$("no-support").checked);

async function download(kind) {
  if ($(kind).ariaBusy) return;
  $(kind).ariaBusy = "true";
  try {
    const file = await (await call("download", { kind, time: clock.time })).blob();
    const link = document.createElement("a");
    link.href = URL.createObjectURL(file);
    link.download = `${known.place.file.split("/").pop().replace(/\.\w+$/, "")}.${kind}`;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  } catch (error) {
    toast(error.message);
  }
  $(kind).ariaBusy = null;
}

for (const kind of ["png", "gif"]) $(kind).onclick = () => download(kind);
