// Starts `scnc lsp`, which does all the work.
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

async function start() {
  const settings = vscode.workspace.getConfiguration("scnc");
  const command = settings.get("command");
  const args = ["lsp", ...settings.get("paths").flatMap((folder) => ["--path", folder])];
  client = new LanguageClient("scnc", "scnc", { command, args }, { documentSelector: [
    { scheme: "file", language: "scn" },
    { scheme: "untitled", language: "scn" },
  ] });
  try {
    await client.start();
  } catch {
    const advice = `Could not run "${command} lsp". Install scnc with its lsp extra, or say where it is.`;
    if (await vscode.window.showErrorMessage(advice, "Open settings")) {
      vscode.commands.executeCommand("workbench.action.openSettings", "scnc.command");
    }
  }
}

async function stop() {
  if (client?.isRunning()) await client.stop();
}

async function restart() {
  await stop();
  await start();
}

function activate(context) {
  const watcher = vscode.workspace.createFileSystemWatcher("**/*.scn");
  const recheck = () => client?.isRunning() && client.sendNotification("workspace/didChangeWatchedFiles", { changes: [] });
  context.subscriptions.push(
    watcher,
    watcher.onDidChange(recheck),
    watcher.onDidCreate(recheck),
    watcher.onDidDelete(recheck),
    vscode.commands.registerCommand("scnc.restart", restart),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("scnc") && restart()),
  );
  start();
}

module.exports = { activate, deactivate: stop };
