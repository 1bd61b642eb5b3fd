// The panels that have a folder of their own. Each is a function that is given the studio.

import { install as bench } from "./bench/panel.js";
import { install as painting } from "./paint/panel.js";

export const PANELS = [
  painting,
  bench,
];
