// Starts `formspec-anim lsp`, which does all the work.
const fs = require("fs");
const os = require("os");
const path = require("path");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const NAME = "formspec-anim";
const FILES = [
  ...["lua", "formspec", "formspec-story"].map((language) => ({ scheme: "file", language })),
  { scheme: "file", pattern: `**/${NAME}.toml` },
];

let client;

// Only a full path counts. The system would look for a bare name in the open folder too, and
// that may be a stranger's mod. For the same reason, the setting's scope is "machine".
function findProgram() {
  const chosen = vscode.workspace.getConfiguration(NAME).get("path");
  const name = process.platform === "win32" ? `${NAME}.exe` : NAME;
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const files = chosen ? [chosen] : folders.map((folder) => path.join(folder, name));
  return files.find((file) => path.isAbsolute(file) && fs.existsSync(file));
}

async function tellItIsMissing() {
  const message = `${NAME} is not found. Install it, or give its full path in the setting ${NAME}.path.`;
  if (await vscode.window.showErrorMessage(message, "Open the setting")) {
    await vscode.commands.executeCommand("workbench.action.openSettings", `${NAME}.path`);
  }
}

async function start() {
  const command = findProgram();
  if (!command) {
    tellItIsMissing();
    return;
  }
  const server = { command, args: ["lsp"], options: { cwd: os.homedir() } };
  client = new LanguageClient(NAME, NAME, server, { documentSelector: FILES });
  await client.start();
}

async function stop() {
  const running = client?.isRunning() ? client : undefined;
  client = undefined;
  await running?.stop();
}

exports.activate = (context) => {
  const restart = (change) => change.affectsConfiguration(`${NAME}.path`) && stop().then(start);
  context.subscriptions.push(vscode.workspace.onDidChangeConfiguration(restart));
  return start();
};

exports.deactivate = stop;
