// The offer to move a legacy form to real coordinates.

import { question } from "./dialogs.js";
import { $, bytesOf, make, plural, toast } from "./dom.js";
import { ask, on, synced } from "./link.js";

const words = (text) => text.split(/(-?\d*\.?\d+)/);

/** The text, with the numbers marked that the other one has not in the same place. */
function compared(text, other, tag) {
  const [own, others] = [words(text), words(other)];
  const isAligned = own.length === others.length;
  return make("pre", "", ...own.map((word, at) => (isAligned && word !== others[at] ? make(tag, "", word) : word)));
}

function table({ name, rows }) {
  const cells = rows.flatMap(([line, ...texts]) => {
    const [before, after] = texts.map((text) => text.replace(/^[ \t]+/gm, ""));
    return [make("span", "line", before && `${line}`), compared(before, after, "del"), compared(after, before, "ins")];
  });
  return make("div", "changes", make("span"), make("b", "", `Before, in ${name}`), make("b", "", "After"), ...cells);
}

/** The page may load no image from a `data:` address, so it draws the PNG. */
async function picture(encoded) {
  const image = await createImageBitmap(new Blob([bytesOf(encoded)]));
  const canvas = Object.assign(make("canvas"), { width: image.width, height: image.height });
  canvas.getContext("2d").drawImage(image, 0, 0);
  return canvas;
}

async function gallery(pairs, sketched) {
  const titles = ["Before", "After"].map((each) => make("b", "", sketched ? `${each}, as a sketch` : each));
  return make("div", "pictures", ...titles, ...(await Promise.all(pairs.flat().map(picture))));
}

async function offer() {
  const { stamp, forms, files, pictures, sketched } = await ask("upgrade", {});
  const details = [...(pictures.length ? [await gallery(pictures, sketched)] : []), ...files.map(table)];
  const shared = forms > 1 ? ` ${plural(forms, "form")} share this Lua, and change together.` : "";
  const text = `Each element stays where it is, but all use the same units from now on.${shared}`;
  const act = () => ask("upgrade", { stamp });
  const title = "Upgrade to real coordinates";
  if (!(await question({ title, text, button: "Upgrade", details, act }))) return;
  await synced();
  toast("Upgraded. To take it back, go to Edit and undo.");
}

$("upgrade").onclick = async () => {
  if ($("upgrade").ariaBusy) return;
  $("upgrade").ariaBusy = "true";
  await offer().catch((error) => toast(error.message));
  $("upgrade").ariaBusy = null;
};
on("form", ({ legacy }) => ($("upgrade").hidden = !legacy));
