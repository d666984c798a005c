// Highlights a game with the tokeniser that VS Code uses.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

const read = (path) => readFileSync(new URL(path, import.meta.url));
await oniguruma.loadWASM(read("../node_modules/vscode-oniguruma/release/onig.wasm"));
const grammar = await new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async () => JSON.parse(read("../syntaxes/lud.tmLanguage.json")),
}).loadGrammar("source.lud");

/** The text of each token that has a scope, with the first two parts of that. */
function highlights(line) {
  return grammar
    .tokenizeLine(line, null)
    .tokens.filter((token) => token.scopes.length > 1)
    .map((token) => `${line.slice(token.startIndex, token.endIndex)} ${token.scopes.at(-1).split(".", 2).join(".")}`);
}

test("a define has its name, its ludemes, its labels and its parameters", () => {
  assert.deepEqual(highlights('(define "Far" (< (who at:#1) -2)) // (not "code")'), [
    "define keyword.control",
    '"Far" entity.name',
    "< keyword.operator",
    "who support.function",
    "at: entity.other",
    "#1 variable.parameter",
    "-2 constant.numeric",
    '// (not "code") comment.line',
  ]);
});

test("calls, tags, constants and ranges are told apart", () => {
  assert.deepEqual(highlights('("Row" <Board:size> P1 {0..2})'), [
    '"Row" entity.name',
    "<Board:size> entity.name",
    "P1 constant.language",
    "0 constant.numeric",
    "2 constant.numeric",
  ]);
});

test("an address in a string is no comment", () => {
  assert.ok(highlights('(source "http://a" Each)').includes("Each constant.language"));
});

test("nothing is left open at the end of a whole game", () => {
  const lines = read("../../../games/chess/chess.lud").toString().split("\n");
  const last = lines.reduce((stack, line) => grammar.tokenizeLine(line, stack).ruleStack, null);
  assert.equal(last.depth, 1);
});
