// The shape of a subcommand. Each file in commands/ exports one as `command`, and is loaded only when named.

export interface Flag {
  /** What the value is called in help, such as `FILE`. A flag without one is a switch. */
  readonly value?: string;
  readonly short?: string;
  readonly multiple?: boolean;
  readonly help: string;
}

export type Flags = Readonly<Record<string, Flag>>;

export type FlagValues<F extends Flags> = {
  readonly [Name in keyof F]?: F[Name] extends { value: string }
    ? F[Name] extends { multiple: true }
      ? string[]
      : string
    : boolean;
};

export interface Command<F extends Flags = Flags> {
  /** What follows the command's name, such as `IN [-o OUT]`. */
  readonly usage: string;
  readonly example: string;
  readonly flags: F;
  /** Rewrites each argument before parsing, for a command that mimics another tool. */
  respell?(argument: string): string;
  /** Throws `VoluteError` for refused input and `UsageError` for wrong usage. May return an exit status. */
  run(inputs: string[], flags: FlagValues<F>): Promise<number | undefined> | Promise<void>;
}

/** Gives `run` the types of the flags. */
export function defineCommand<const F extends Flags>(command: Command<F>): Command<F> {
  return command;
}

export class UsageError extends Error {}

export const EXIT = { done: 0, refused: 1, usage: 2, internal: 70, interrupted: 130 } as const;

export function singleInput(inputs: readonly string[]): string {
  if (inputs.length !== 1) throw new UsageError(`expected one input file, got ${inputs.length}`);
  return inputs[0];
}
