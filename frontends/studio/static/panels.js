// The panels that have a folder of their own. Each is a function that is given the studio.

export const PANELS = [
];
