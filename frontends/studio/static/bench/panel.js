// The panels in which a game is tried and handed on: the table, the tests, a playtest, the kit, import and export.

import { Exporting } from "./exporting.js";
import { Importing } from "./importing.js";
import { Play } from "./play.js";
import { Playtesting } from "./playtesting.js";
import { Printing } from "./printing.js";
import { runnerFor } from "./runners.js";
import { Testing } from "./testing.js";

export function install(studio) {
  const [play, runner] = [new Play(studio), runnerFor(studio)];
  new Testing(studio, runner);
  new Playtesting(studio, runner, play);
  new Printing(studio, runner);
  new Importing(studio, runner);
  new Exporting(studio, runner);
}
