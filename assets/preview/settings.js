// The settings of the client that we stand in for.

import { $ } from "./dom.js";
import { known, on, refresh, wanted } from "./link.js";
import { keep } from "./memory.js";

function set(name, value) {
  wanted.settings[name] = value;
  keep("settings", wanted.settings);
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

on("setup", ({ settings: given, languages, clients, backdrop }) => {
  const settings = { ...given, ...wanted.settings };
  const codes = languages.map((code) => new Option(code, code));
  $("language").replaceChildren(new Option("As written", ""), ...codes);
  $("client").replaceChildren(new Option("Newest", ""), ...clients.map((each) => new Option(each, each)));
  for (const name of ["window", "gui_scaling", "font_size", "language", "backdrop", "client"]) {
    show($(name), [settings[name] ?? ""].flat().join("x"));
  }
  for (const name of ["outline", "full_window"]) $(name).checked = settings[name];
  $("no-support").checked = !settings.client_support;
  const hex = backdrop.slice(0, 3).map((level) => level.toString(16).padStart(2, "0"));
  $("color").value = `#${hex.join("")}`;
});

for (const name of ["window", "language", "backdrop", "client"]) {
  $(name).onchange = () => set(name, $(name).value);
}
for (const name of ["outline", "full_window"]) {
  $(name).onchange = () => set(name, $(name).checked);
}
for (const name of ["gui_scaling", "font_size"]) $(name).onchange = () => set(name, +$(name).value);
$("color").oninput = () => set("backdrop", $("color").value);
$("no-support").onchange = () => set("client_support", !$("no-support").checked);
$("call").onchange = () => set("call", $("call").value || undefined);

function showFunctions() {
  const names = known.functions ?? [];
  $("call").hidden = !names.length;
  $("call").replaceChildren(new Option("Run the file", ""), ...names.map((name) => new Option(`Call ${name}`, name)));
  show($("call"), wanted.settings.call ?? known.setup?.settings.call ?? "");
}
on("functions", showFunctions);
on("setup", showFunctions);
