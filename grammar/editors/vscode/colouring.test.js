// Runs the TextMate grammar in the engine that VS Code uses.
const assert = require("node:assert");
const fs = require("node:fs");
const test = require("node:test");
const oniguruma = require("vscode-oniguruma");
const textmate = require("vscode-textmate");

const SAMPLE = `board Vallée hex flat {  # a remark
  legend { . Plain   # Tower }
  map {
    . " #
  }
  region Keep = B12
}
action move(from: Space) "Say \\"{unit}\\" # no remark" {
  roll 2d6 as user_rules
  if not unit.skip { stop repeating }
  only once per turn
  discard card
}`;

const EXPECTED = [
  [0, "board", "keyword.control"],
  [0, "Vallée", "entity.name.type"],
  [0, "remark", "comment.line"],
  [1, "#", "constant.character.cell"],
  [1, "Tower", "entity.name.type"],
  [3, '"', "constant.character.cell"],
  [5, "region", "keyword.control"],
  [5, "B12", "constant.numeric"],
  [7, "move", "entity.name.function"],
  [7, "from", "source"],
  [7, "{unit}", "variable.other.placeholder"],
  [7, "remark", "string.quoted"],
  [8, "2d6", "constant.numeric"],
  [8, "user_rules", "source"],
  [9, "skip", "variable.other.property"],
  [9, "stop", "keyword.control"],
  [10, "only", "keyword.control"],
  [10, "per", "keyword.control"],
  [10, "turn", "source"],
  [11, "discard", "keyword.control"],
];

test("each word gets its colour", async () => {
  await oniguruma.loadWASM(fs.readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
  const registry = new textmate.Registry({
    onigLib: Promise.resolve(oniguruma),
    loadGrammar: async () => JSON.parse(fs.readFileSync(`${__dirname}/scn.tmLanguage.json`, "utf8")),
  });
  const grammar = await registry.loadGrammar("source.scn");
  const lines = SAMPLE.split("\n");
  let stack = textmate.INITIAL;
  const tokens = lines.map((line) => {
    const result = grammar.tokenizeLine(line, stack);
    stack = result.ruleStack;
    return result.tokens;
  });
  for (const [line, word, scope] of EXPECTED) {
    const found = tokens[line].find((token) => token.endIndex > lines[line].indexOf(word)).scopes.at(-1);
    assert.ok(found.startsWith(scope), `${word} is ${found}, not ${scope}`);
  }
});
