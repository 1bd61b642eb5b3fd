// The panels that have a folder of their own. Each is a function that is given the studio.

import { install as bench } from "./bench/panel.js";

export const PANELS = [
  bench,
];
