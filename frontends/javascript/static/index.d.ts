import type * as protocol from "./protocol.js";

export type * from "./protocol.js";

/** What a file holds, or where it is. */
export type Source = string | Uint8Array | ArrayBuffer | Blob | URL;

/** Starts Python in a Worker. In a browser, `folder` is where the package's python folder is served. */
export function start(settings?: { folder?: string | URL }): Promise<Scnc>;

/** The view after some changes from `news`. The one that is given is left as it was. */
export function patched(view: protocol.View | null | undefined, changes: Iterable<protocol.Change>): protocol.View;

export interface Scnc {
  /** Open a Program that `scnc build` or `dump` wrote. */
  load(source: Source): Promise<Program>;
  /** Open a save. It holds no pictures, so they come from `program`. */
  restore(source: Source, program?: Program): Promise<Game>;
  /** Compile a scenario. `files` are its own rule files and pictures, by their paths. */
  compile(source: Source, settings?: { name?: string; files?: Record<string, Source> }): Promise<Program>;
  /** Any method of the protocol. */
  call<Name extends keyof protocol.Calls>(
    method: Name,
    params?: protocol.Calls[Name]["params"],
  ): Promise<protocol.Calls[Name]["result"]>;
  /** End the Worker, even in the midst of a call. Every call is rejected from then on. */
  stop(): void;
}

export interface Program extends protocol.ProgramMethods {}
export class Program {
  private constructor();
  readonly handle: string;
  readonly title: string;
  readonly players: string[];
  /** The warnings, if it came from `compile`. */
  readonly diagnostics: protocol.Diagnostic[];
  /** Set up a game. */
  newGame(settings?: Omit<protocol.Calls["new_game"]["params"], "program">): Promise<Game>;
}

export interface Game extends protocol.GameMethods, protocol.ProgramMethods {}
export class Game {
  private constructor();
  readonly handle: string;
  readonly players: string[];
  /** An independent copy. */
  clone(): Promise<Game>;
  /** A copy that looks the same to this player, with dice and others' secrets redrawn. */
  sample(player: string, seed: number): Promise<Game>;
  /** The same game at its set-up. */
  restarted(): Promise<Game>;
}

/** After any of these, every game is as it was. This one itself is for a wrong argument, or a bug in scnc. */
export class ScncError extends Error {}

export interface IllegalAction extends protocol.Refusal {}
/** The action, question or player is refused. */
export class IllegalAction extends ScncError {}

export interface RuleError extends protocol.RuleFailure {}
/** A rule of the scenario failed. */
export class RuleError extends ScncError {}

export interface CompileError extends protocol.Diagnostics {}
/** The scenario has errors. */
export class CompileError extends ScncError {}

/** A save or a Program is damaged, or from a newer release. */
export class FormatError extends ScncError {}
