// The names of files. A name is a path from the project's folder, with / between its parts.

const SHELF = "shelf:";
export const PRIVATE = ".scnc-studio/";
export const ASIDE = `${PRIVATE}put-aside/`;

export const isShipped = (name) => name.startsWith(SHELF);
export const isText = (name) => name.toLowerCase().endsWith(".scn");
export const isTests = (name) => name.endsWith(".test.scn");
export const shelved = (ruleSet) => `${SHELF}rules/${ruleSet}.scn`;
export const folderOf = (name) => name.slice(0, name.lastIndexOf("/") + 1);
export const baseOf = (name) => name.slice(folderOf(name).length).replace(SHELF, "");
export const stemOf = (name) => baseOf(name).replace(/(\.test)?\.[^.]*$/, "");
export const testsOf = (name) => name.replace(/\.scn$/, ".test.scn");

/** `a.test.scn` with `_2` is `a_2.test.scn`. */
export const suffixed = (name, suffix) => folderOf(name) + baseOf(name).replace(/\.|$/, (dot) => suffix + dot);

export function freeName(name, isTaken) {
  let candidate = name;
  for (let number = 2; isTaken(candidate); number++) candidate = suffixed(name, `_${number}`);
  return candidate;
}
