// Only checked by tsc, and never run. Each @ts-expect-error fails the check if the types let its line through.

import { IllegalAction, patched, start } from "scnc";
import type { Board, Description, View } from "scnc";

const scnc = await start();
const program = await scnc.load(new URL("game.json", import.meta.url));
const game = await program.newGame({ seed: 1, options: { goal: 2 }, dice: "host" });
const described: Description = await program.describe();
const board: Board = await game.board(described.layers[0].name, "Red");
const centre: number[] = board.spaces[0].centre;
const news = await game.news("Red");
const view: View = patched(null, news.changes);
const space: string | null = view.pieces[0].space;

for (const event of news.events) {
  if (event.kind === "move") event.data.route.join(" ");
  if (event.kind === "roll") console.log(event.data.faces.length, event.data.purpose);
  // @ts-expect-error
  if (event.kind === "place") event.data.route;
}
for (const change of news.changes) {
  if (change.kind === "attribute") change.piece.toUpperCase();
  if (change.kind === "feature") change.value?.present;
  // @ts-expect-error
  if (change.kind === "variable") change.piece;
}
try {
  const whole: boolean = (await game.menu("Red")).choices[0].whole;
  const over: boolean = (await scnc.call("status", { game: game.handle })).over;
} catch (error) {
  if (error instanceof IllegalAction) error.reasons[0].label.length;
}

// @ts-expect-error
await game.apply("Red");
// @ts-expect-error
await game.bot("Red", "clever");
// @ts-expect-error
await program.newGame({ dice: "loaded" });
// @ts-expect-error
const owner: string = view.pieces[0].owner;
