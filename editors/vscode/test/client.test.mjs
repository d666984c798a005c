// Runs the bundled extension, with the real language client and the real gdc, against a stand-in for VS Code.

import assert from "node:assert/strict";
import { copyFileSync, mkdtempSync, rmSync } from "node:fs";
import Module, { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";

const inRepository = (path) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "gdc a b "));
const game = join(folder, "my game.lud");
copyFileSync(inRepository("games/line/tic-tac-toe.lud"), game);
Object.assign(process.env, { HOME: folder, XDG_CACHE_HOME: folder, XDG_DATA_HOME: folder, XDG_STATE_HOME: folder });

/** Whatever the client asks of VS Code that these tests do not look at. */
function lenient(own = {}) {
  const idle = function () {
    const isSubclass = new.target && new.target !== proxy;
    return isSubclass ? this : lenient();
  };
  const stand = (_, name) => {
    if (name in own) return own[name];
    if (name === "prototype") return idle.prototype;
    if (name === Symbol.iterator) return [][Symbol.iterator].bind([]);
    return name === "then" || typeof name === "symbol" ? undefined : (own[name] = lenient());
  };
  const proxy = new Proxy(idle, { get: stand });
  return proxy;
}

const settings = { path: process.env.GDC ?? inRepository("target/debug/gdc") };
const [commands, opened, errors] = [new Map(), [], []];
const uri = (text) => ({ scheme: text.split(":")[0], toString: () => text });
const document = {
  uri: uri(`file://${game}`),
  fileName: game,
  languageId: "lud",
  version: 1,
  getText: () => '(game "Slip" (playres 2))',
};
const published = {};
published.promise = new Promise((resolve) => (published.resolve = resolve));
const vscode = lenient({
  version: "1.99.0",
  Uri: lenient({ parse: uri }),
  CancellationTokenSource: class {
    token = { isCancellationRequested: false };
    cancel() {}
  },
  Diagnostic: class {
    constructor(_range, message) {
      this.message = message;
    }
  },
  env: lenient({ appName: "test", language: "en", openExternal: async (address) => opened.push(address.toString()) }),
  commands: lenient({ registerCommand: (name, run) => commands.set(name, run) }),
  languages: lenient({
    match: () => 10,
    createDiagnosticCollection: () => lenient({ set: (_, found) => published.resolve(found) }),
  }),
  window: lenient({ activeTextEditor: { document }, showErrorMessage: async (message) => void errors.push(message) }),
  workspace: lenient({
    workspaceFolders: undefined,
    textDocuments: [document],
    getConfiguration: () => ({ get: (name, otherwise) => settings[name] ?? otherwise }),
  }),
});
// The bundle copies the names that a module has, so those that it uses must be there beforehand.
const exported = Object.fromEntries(
  ["commands", "env", "Uri", "window", "workspace"].map((name) => [name, vscode[name]]),
);
const load = Module._load;
const module = new Proxy({ ...exported, __esModule: true }, { get: (_, name) => name === "__esModule" || vscode[name] });
Module._load = (name, ...rest) => (name === "vscode" ? module : load(name, ...rest));
const extension = createRequire(import.meta.url)("../dist/extension.js");

after(async () => {
  await extension.deactivate();
  rmSync(folder, { recursive: true, force: true });
});

test("the server's diagnostics reach the editor", { timeout: 60_000 }, async () => {
  await extension.activate({ subscriptions: [] });
  assert.deepEqual(errors, []);
  assert.match((await published.promise)[0].message, /did you mean `players`/);
});

test("the command opens one page for a game, however often it is given", { timeout: 60_000 }, async () => {
  await commands.get("gdc.play")();
  await commands.get("gdc.play")();
  assert.deepEqual([errors, opened.length, opened[0]], [[], 2, opened[1]]);
  assert.match(await (await fetch(opened[0])).text(), /<html/i);
});

test("a missing program is reported with the way out", { timeout: 60_000 }, async () => {
  settings.path = join(folder, "absent");
  document.fileName = join(folder, "other.lud");
  await commands.get("gdc.play")();
  assert.match(errors.pop(), /setting gdc\.path/);
});
