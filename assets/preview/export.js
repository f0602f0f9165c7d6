// Taking the form away: as a picture, or as Lua.

import { clock } from "./clock.js";
import { $, copy, toast } from "./dom.js";
import { ask, call, known, on, synced } from "./link.js";

const NUMBERS = ["duration", "fps"];

/** They are for the file alone, and change nothing in the page. */
function exportOptions() {
  const options = { speed: +$("speed").value, loop: $("play-once").checked ? false : undefined };
  for (const name of NUMBERS) {
    if (!$(name).checkValidity()) throw new Error(`--${name}: ${$(name).validationMessage}`);
    options[name] = +$(name).value || undefined;
  }
  return options;
}

async function download(kind) {
  if ($(kind).ariaBusy) return;
  $(kind).ariaBusy = "true";
  try {
    const options = exportOptions();
    await synced();
    const response = await call("download", { kind, time: clock.time, ...options });
    const link = document.createElement("a");
    link.href = URL.createObjectURL(await response.blob());
    link.download = `${known.place.file.split(/[/:]/).pop().replace(/\.\w+$/, "")}.${kind}`;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
    if (response.headers.has("Notes")) toast(JSON.parse(response.headers.get("Notes")).join(". "));
  } catch (error) {
    toast(error.message);
  }
  $(kind).ariaBusy = null;
}

on("setup", ({ settings }) => {
  for (const name of NUMBERS) $(name).placeholder = settings[name] ?? "auto";
  $("play-once").defaultChecked = settings.loop === false;
});
for (const kind of ["png", "gif", "apng", "webp"]) $(kind).onclick = () => download(kind);
$("copy-lua").onclick = () => {
  $("export").togglePopover(false);
  ask("ask", { about: "lua" }).then(copy, (error) => toast(error.message));
};
