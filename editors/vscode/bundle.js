// Makes dist/: the extension as one file, and the licences of all that is in it.
const fs = require("fs");
const path = require("path");

const { metafile } = require("esbuild").buildSync({
  entryPoints: ["extension.js"],
  outfile: "dist/extension.js",
  bundle: true,
  minify: true,
  metafile: true,
  platform: "node",
  external: ["vscode"],
});

const packages = Object.keys(metafile.inputs).map((file) => file.match(/.*node_modules\/[^/]+/)?.[0]);
const licenses = ["../..", ...new Set(packages.filter(Boolean))].map((folder) => {
  const file = fs.readdirSync(folder).find((name) => /^license/i.test(name));
  const name = folder === "../.." ? "formspec-anim" : path.basename(folder);
  return `${name}\n\n${fs.readFileSync(path.join(folder, file), "utf8")}`;
});
fs.writeFileSync("dist/LICENSES.txt", licenses.join("\n\n"));
