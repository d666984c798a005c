// Connects VS Code to `gdc lsp`, and offers the commands that run gdc on the open game.

import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

import { type Table, openTable } from "./table";

let client: LanguageClient | undefined;
/** By the path of their game. */
const tables = new Map<string, Promise<Table>>();

function settings(): { program: string; flags: string[] } {
  const chosen = vscode.workspace.getConfiguration("gdc");
  const defs = chosen.get<string>("defs");
  return { program: chosen.get<string>("path") || "gdc", flags: defs ? ["--defs", defs] : [] };
}

function report(error: unknown): void {
  const cause = error instanceof Error ? error.message : String(error);
  const advice = cause.includes("ENOENT") ? " Install gdc, or say where it is in the setting gdc.path." : "";
  void vscode.window.showErrorMessage(`gdc: ${cause}${advice}`);
}

async function stopServer(): Promise<void> {
  const stopped = client;
  client = undefined;
  if (stopped?.isRunning()) await stopped.stop();
}

async function startServer(): Promise<void> {
  await stopServer();
  const { program, flags } = settings();
  const server = { command: program, args: ["lsp", ...flags] };
  client = new LanguageClient("gdc", "gdc", server, { documentSelector: [{ language: "lud" }] });
  await client.start().catch(report);
}

/** The path of the game in the editor, once it is saved. */
async function savedGame(): Promise<string> {
  const document = vscode.window.activeTextEditor?.document;
  if (document?.languageId !== "lud" || document.isUntitled) throw new Error("open a saved .lud file first.");
  if (document.isDirty && !(await document.save())) throw new Error("the game could not be saved.");
  return document.fileName;
}

/** A game keeps one page, which follows its file. */
async function play(): Promise<void> {
  const game = await savedGame();
  const { program, flags } = settings();
  const table = tables.get(game) ?? openTable(program, [...flags, "--", game], () => tables.delete(game));
  tables.set(game, table);
  await vscode.env.openExternal(vscode.Uri.parse((await table).address));
}

async function test(): Promise<void> {
  const game = await savedGame();
  const { program, flags } = settings();
  const execution = new vscode.ProcessExecution(program, ["test", ...flags, "--", game]);
  await vscode.tasks.executeTask(new vscode.Task({ type: "process" }, vscode.TaskScope.Workspace, "test", "gdc", execution));
}

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  context.subscriptions.push(
    vscode.commands.registerCommand("gdc.play", () => play().catch(report)),
    vscode.commands.registerCommand("gdc.test", () => test().catch(report)),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("gdc")) void startServer();
    }),
  );
  await startServer();
}

export async function deactivate(): Promise<void> {
  const closing = [...tables.values()].map(async (table) => (await table).close());
  await Promise.allSettled([stopServer(), ...closing]);
}
