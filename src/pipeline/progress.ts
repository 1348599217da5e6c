// Which passes a module has been through. Printed IR says so, and a compilation of it goes on from there.
import { Fact } from '../ir/facts.ts';
import type { Module } from '../ir/module.ts';
import { refuse } from '../support/diagnostic.ts';
import { suggestion } from '../support/suggest.ts';
import type { Pass } from './pass.ts';

/** Without those that may be repeated. */
const PASSES_DONE = new Fact<string[]>('passes');

export function isResumed(module: Module): boolean {
  return PASSES_DONE.get(module) !== undefined;
}

export function notePass(module: Module, { name, isRepeatable }: Pass): void {
  const done = PASSES_DONE.get(module) ?? [];
  PASSES_DONE.set(module, isRepeatable ? done : [...done, name]);
}

function passesDone(module: Module, passes: readonly Pass[]): Set<string> {
  const done = new Set(PASSES_DONE.get(module));
  const foreign = [...done].find((name) => !passes.some((pass) => pass.name === name));
  if (foreign === undefined) return done;
  const message = `the IR has been through the pass '${foreign}', which this target does not have; name the target that it was printed for`;
  return refuse(message, { file: module.file });
}

/** An optimization is not repeated at a stage that the module has left. */
export function remainingPasses(module: Module, passes: readonly Pass[]): Pass[] {
  const done = passesDone(module, passes);
  const reached = passes.findLastIndex(({ name }) => done.has(name));
  return passes.filter(
    ({ name, isRepeatable, isGate }, index) => !done.has(name) && (index > reached || !isRepeatable || isGate),
  );
}

export function passNamed(name: string, passes: readonly Pass[]): Pass {
  const names = passes.map((pass) => pass.name);
  return passes[names.indexOf(name)] ?? refuse(`this target has no pass '${name}'${suggestion(name, names)}`);
}

/** The named passes, each after those that it requires and that the module has yet to take. */
export function withRequirements(module: Module, names: readonly string[], passes: readonly Pass[]): Pass[] {
  const done = passesDone(module, passes);
  const chosen: Pass[] = [];
  for (const name of names) {
    const named = passNamed(name, passes);
    const needed = new Set([name]);
    // Requirements come earlier in the list, so one walk backwards finds them all.
    for (const pass of passes.toReversed())
      if (needed.has(pass.name)) for (const other of pass.requires) needed.add(other);
    for (const pass of new Set([...passes.filter((each) => each !== named && needed.has(each.name)), named])) {
      if (!done.has(pass.name) || (pass === named && pass.isRepeatable)) chosen.push(pass);
      done.add(pass.name);
    }
  }
  return chosen;
}
