// Applies the changes that `news` gives. They are JSON Patch, with only add, remove and replace.

export function patched(view, changes) {
  for (const change of changes) {
    const [, ...steps] = change.path.split("/").map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
    if (steps.length && !view) throw new TypeError("These changes need the view that they follow");
    view = patchedAt(view, steps, change);
  }
  if (!view) throw new TypeError("There is neither a view nor a change that gives one");
  return view;
}

// Only what lies on the path is copied, so a part that has not changed is the very same object.
function patchedAt(part, [step, ...deeper], change) {
  if (step === undefined) return change.value;
  const op = deeper.length ? "replace" : change.op;
  const values = op === "remove" ? [] : [patchedAt(part[step], deeper, change)];
  if (Array.isArray(part)) return part.toSpliced(Number(step), op === "add" ? 0 : 1, ...values);
  if (op === "remove") return Object.fromEntries(Object.entries(part).filter(([name]) => name !== step));
  return { ...part, [step]: values[0] };
}
