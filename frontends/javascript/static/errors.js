// The protocol's errors, under the names that they have in Python. The fields of an error's `data` become its own.

export class ScncError extends Error {
  name = "ScncError";

  constructor({ message, data }) {
    super(message);
    Object.assign(this, data, { message });
  }
}

export class IllegalAction extends ScncError {
  name = "IllegalAction";
}

export class RuleError extends ScncError {
  name = "RuleError";
}

export class CompileError extends ScncError {
  name = "CompileError";
}

export class FormatError extends ScncError {
  name = "FormatError";
}

const BY_CODE = { 1: IllegalAction, 2: RuleError, 3: CompileError, 4: FormatError };

export const errorOf = (error) => new (BY_CODE[error.code] ?? ScncError)(error);
