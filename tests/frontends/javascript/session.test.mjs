// Run by test_package.py, in a project that has installed the package. `given.json` has CPython's answers.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { CompileError, FormatError, Game, IllegalAction, patched, Program, RuleError, ScncError } from "scnc";

import { scnc } from "./manual.mjs";

const given = JSON.parse(readFileSync("given.json", "utf8"));
const newGame = async (name) => (await scnc.load(given.games[name].program)).newGame({ seed: 1 });

for (const [name, { steps, view, looks, boards }] of Object.entries(given.games)) {
  test(`${name} gives the answers that CPython does`, async () => {
    const game = await newGame(name);
    let seen, cursor;
    for (const { seat, action, menu, news } of steps) {
      assert.deepEqual(await game.menu(seat, action.split(" ")[0]), menu);
      await game.apply(seat, action);
      assert.deepEqual(await game.news(game.players[0], cursor), news);
      [seen, cursor] = [patched(seen, news.changes), news.cursor];
    }
    assert.deepEqual(seen, view);
    assert.deepEqual(await game.looks(), looks);
    for (const board of boards) {
      const own = await game.board(board.name);
      // Two builds of GEOS may round an area's outline differently.
      if (board.shape !== "areas") assert.deepEqual(own, board);
      for (const { name, centre } of board.spaces) assert.equal((await game.hit(board.name, ...centre)).space, name);
      assert.match(await game.svg(board.name), /^<svg .*<\/svg>$/s);
    }
  });
}

test("each method of the protocol is a method of some object", async () => {
  const { methods, scnc: version } = await scnc.call("version");
  const owners = [scnc, Program.prototype, Game.prototype];
  const isOffered = (method) => owners.some((owner) => method.replace(/_(.)/g, (_, c) => c.toUpperCase()) in owner);
  assert.deepEqual(methods.filter((method) => !isOffered(method)), ["version"]);
  assert.equal(version, JSON.parse(readFileSync("node_modules/scnc/package.json")).version);
});

test("copies, saves and undo", async () => {
  const game = await newGame("skirmish");
  const [twin, before] = await Promise.all([game.clone(), game.view("Red")]);
  await game.apply("Red", "tame");
  const restored = await scnc.restore(new TextEncoder().encode(await game.save()));
  await restored.undo("Red");
  for (const copy of [twin, restored, await game.restarted()]) assert.deepEqual(await copy.view("Red"), before);
  await twin.close();
  await assert.rejects(twin.view(), /There is no open game/);
});

test("each failure has its class, and Python lives on", async () => {
  const game = await newGame("skirmish");
  const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);
  await assert.rejects(game.apply("Red", "walk Knight2 Top.D1"), { name: "IllegalAction", kind: "refused" });
  await assert.rejects(game.apply("Red", "fly"), IllegalAction);
  await assert.rejects(game.apply("Red", "divide 0"), (e) => e instanceof RuleError && e.code === "zero-division");
  await assert.rejects(game.view(7), ScncError);
  await assert.rejects(game.view("Red", "Blue"), /Write view\(player\)/);
  await assert.rejects(scnc.load("game.json"), /a URL object/);
  await assert.rejects(scnc.load(new URL("missing.json", import.meta.url)), /ENOENT/);
  for (const text of ["", "{", "\ud800", nested(650), nested(200_000)]) {
    await assert.rejects(scnc.restore(text), FormatError);
  }
  for (const depth of [50, 650, 2000]) {
    const options = { goal: JSON.parse(nested(depth)) };
    await assert.rejects(scnc.call("new_game", { program: game.handle, options }), ScncError);
  }
  assert.deepEqual((await game.status()).to_act, ["Red"]);
});

test("a scenario compiles, with its own files", async () => {
  const files = { "rules/sides.scn": Buffer.from("\ufeffscn 1\r\nplayers Red, Blue\r\n", "utf16le") };
  const text = 'scn 1\nscenario "Short"\nuse "rules/sides.scn"\nending Over "Over": draw\nplay { end Over }\n';
  const program = await scnc.compile(text, { files });
  assert.equal((await (await program.newGame()).status()).outcome.result, "draw");
  const isPlaced = (error) => error instanceof CompileError && error.diagnostics[0].file === "short.scn";
  await assert.rejects(scnc.compile(text, { name: "short.scn" }), isPlaced);
});

test("stopping rejects what is under way and what follows", async () => {
  const waiting = scnc.call("version");
  scnc.stop();
  for (const call of [waiting, scnc.call("version")]) await assert.rejects(call, /has been stopped/);
});
