// Finds kernels and variables by the names that they have in C++ source, as well as by their symbols.
import { refuse } from '../../support/diagnostic.ts';
import { suggestion } from '../../support/suggest.ts';
import { demangle } from './demangle.ts';

const NAMES_SHOWN = 10;

interface Symbolic {
  readonly name: string;
}

/** Such as `scan::reduce<float, 256>`. */
export function sourceNameOf(symbol: string): string {
  return demangle(symbol).spelling;
}

export function withSourceName<T extends Symbolic>(named: T): T & { sourceName?: string } {
  const sourceName = sourceNameOf(named.name);
  return sourceName === named.name ? named : { ...named, sourceName };
}

/** Evens out the ways to write one name: spaces, `unsigned` for `unsigned int`, and `256u` for `256`. */
function canonical(name: string): string {
  return name
    .replace(/\b(unsigned|long|short) +int\b/g, '$1')
    .replace(/\b(\d+)[ul]+\b/gi, '$1')
    .replace(/\s+/g, '');
}

/** Those that answer best to `wanted`: a symbol, a whole source name, or one without template arguments or scopes. */
export function answeringTo<T extends Symbolic>(candidates: readonly T[], wanted: string): T[] {
  const exact = candidates.filter(({ name }) => name === wanted);
  if (exact.length > 0) return exact;
  const key = canonical(wanted);
  const forms = candidates.map(({ name }) => demangle(name)).map(({ spelling, name }) => [canonical(spelling), name]);
  const whole = candidates.filter((_, index) => forms[index].includes(key));
  if (whole.length > 0) return whole;
  return candidates.filter((_, index) => forms[index].some((form) => form.endsWith(`::${key}`)));
}

/** Each by its source name, or by its symbol where an overload shares that. */
export function listNames(candidates: readonly Symbolic[]): string {
  const names = candidates.map(({ name }) => sourceNameOf(name));
  const shown = names
    .slice(0, NAMES_SHOWN)
    .map((name, index) => (names.indexOf(name) === names.lastIndexOf(name) ? name : candidates[index].name));
  const more = names.length > NAMES_SHOWN ? ` and ${names.length - NAMES_SHOWN} more` : '';
  return `${shown.join(', ') || 'none'}${more}`;
}

/** Why none of the candidates answers to `wanted`. */
export function absence(candidates: readonly Symbolic[], wanted: string, what: string): string {
  const names = candidates.map(({ name }) => sourceNameOf(name));
  return `the module has no ${what} '${wanted}'${suggestion(wanted, names) || `; it has ${listNames(candidates)}`}`;
}

export function findNamed<T extends Symbolic>(candidates: readonly T[], wanted: string, what: string): T {
  const found = answeringTo(candidates, wanted);
  if (found.length === 0) refuse(absence(candidates, wanted, what));
  return found.length === 1 ? found[0] : refuse(`'${wanted}' names more than one ${what}: ${listNames(found)}`);
}

/** The refusal of a symbol without a definition, on a target that cannot import one. */
export function notDefined(symbol: string): string {
  return `'${sourceNameOf(symbol)}' is declared but not defined; compile the file that defines it into this module too`;
}
