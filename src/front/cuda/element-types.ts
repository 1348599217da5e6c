// Notes what each pointer of a C++ kernel points to, for reflection. The IR has lost that, but a mangled name has not.
import type { IrFunction } from '../../ir/module.ts';
import { ELEMENT_TYPE_ATTRIBUTE } from '../../target/declared-arguments.ts';
import { demangle } from '../builtins/demangle.ts';
import { FLOAT_CODES, INTEGER_CODES, isUnsigned, type MangledType, mangledPointee } from '../builtins/mangled-type.ts';

const FLOAT_NAMES: Readonly<Record<string, string>> = { half: 'f16', float: 'f32', double: 'f64' };
const LANE_BITS: Readonly<Record<string, number>> = { char: 8, short: 16, int: 32, long: 64, longlong: 64 };

/** CUDA's three-lane vectors are packed, and so are not reflection's. */
function classElement(name: string): string {
  const [, unsigned, lane, count] = /^(?:__)?(u?)([a-z]+)([24]?)$/.exec(name) ?? [];
  const scalar = Object.hasOwn(LANE_BITS, lane) ? `${unsigned || 'i'}${LANE_BITS[lane]}` : FLOAT_NAMES[unsigned + lane];
  if (typeof scalar !== 'string') return 'struct';
  return count ? `${scalar}x${count}` : scalar;
}

function elementName(type: MangledType | undefined): string | undefined {
  if (type?.kind === 'named') return type.name ? classElement(type.name) : undefined;
  if (type?.kind !== 'scalar') return undefined;
  if (type.code === 'b') return 'u8';
  const [bits] = [...INTEGER_CODES].find(([, codes]) => codes.join('').includes(type.code)) ?? [];
  if (bits) return bits <= 64 ? `${isUnsigned(type) ? 'u' : 'i'}${bits}` : undefined;
  return FLOAT_NAMES[FLOAT_CODES.find(([code]) => code === type.code)?.[1] ?? ''];
}

/** clang's `!type` is better than the name where it is given: it has no templates, and an `extern "C"` kernel has it. */
function parametersOf(kernel: IrFunction): readonly MangledType[] {
  const [, list] = /^_ZTSFv(.*)E$/.exec(kernel.argumentText('type', 1)) ?? [];
  return demangle(list ? `_Z1f${list}` : kernel.name).parameters;
}

/** Must come before the kernel gains any argument. */
export function noteElementTypes(kernel: IrFunction): void {
  const parameters = kernel.isKernel ? parametersOf(kernel) : [];
  // A pack, or a struct that is passed in parts, would put the two lists out of step.
  if (parameters.length !== kernel.arguments.length) return;
  for (const argument of kernel.arguments) {
    const name = elementName(mangledPointee(parameters[argument.id]));
    if (name) argument.attributes = new Map(argument.attributes).set(ELEMENT_TYPE_ATTRIBUTE, name);
  }
}
