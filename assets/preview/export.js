// Taking the form away: as a picture, or as Lua.

import { clock } from "./clock.js";
import { $, copy, toast } from "./dom.js";
import { ask, call, known } from "./link.js";

async function download(kind) {
  if ($(kind).ariaBusy) return;
  $(kind).ariaBusy = "true";
  try {
    const response = await call("download", { kind, time: clock.time });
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

for (const kind of ["png", "gif", "apng", "webp"]) $(kind).onclick = () => download(kind);
$("copy-lua").onclick = () => {
  $("export").togglePopover(false);
  ask("ask", { about: "lua" }).then(copy, (error) => toast(error.message));
};
