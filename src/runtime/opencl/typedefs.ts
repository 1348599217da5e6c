// A driver names an argument's type as the source does. What a typedef stands for, only its compiler can say.
import type { EntryPoint, KernelArgument } from '../../target/reflection.ts';
import { declaredType } from '../../tools/reflect/kernel-arguments.ts';

/** `typedef` is the name of a value's type, where that does not say what it is. */
export type SourceArgument = KernelArgument & { readonly typedef?: string };

const SCALARS = ['char', 'uchar', 'short', 'ushort', 'int', 'uint', 'long', 'ulong', 'float'];
const OPTIONAL_SCALARS = { double: 'cl_khr_fp64', half: 'cl_khr_fp16' };
const LANES = ['', '2', '3', '4', '8', '16'];
const CANDIDATES = [...SCALARS, ...Object.keys(OPTIONAL_SCALARS)].flatMap((scalar) =>
  LANES.map((lanes) => scalar + lanes),
);
const PROBE = 'volute_typedef_';

function termsFor(name: string, scalar: string): string {
  const term = (type: string): string =>
    `+ ${CANDIDATES.indexOf(type) + 1} * __builtin_types_compatible_p(${name}, ${type})`;
  return LANES.map((lanes) => term(scalar + lanes)).join('');
}

/**
 * Source to follow the program's: a kernel for each name, which gives its answers as its required work-group size, so
 * that nothing has to run. Each is a number plus one: the place among the candidates, and the bytes.
 */
export function probesFor(names: readonly string[]): string {
  const optional = Object.entries(OPTIONAL_SCALARS);
  const enable = optional.map(
    ([, extension]) => `#ifdef ${extension}\n#pragma OPENCL EXTENSION ${extension} : enable\n#endif`,
  );
  const probes = names.flatMap((name, index) => [
    `enum { ${PROBE}kind${index} = 1 ${SCALARS.map((scalar) => termsFor(name, scalar)).join('')}`,
    ...optional.map(([scalar, extension]) => `#ifdef ${extension}\n${termsFor(name, scalar)}\n#endif`),
    `};\n__attribute__((reqd_work_group_size(${PROBE}kind${index}, sizeof(${name}) + 1, 1))) kernel void ${PROBE}${index}(void) {}`,
  ]);
  return ['\n', ...enable, ...probes].join('\n');
}

export function typedefOf({ typedef }: SourceArgument): string[] {
  return typedef ? [typedef] : [];
}

/** `probes` are the kernels that were built from `probesFor(names)`. */
export function resolved(
  { typedef = '', ...argument }: SourceArgument,
  names: readonly string[],
  probes: readonly EntryPoint[],
): KernelArgument {
  const answers = probes.find(({ name }) => name === `${PROBE}${names.indexOf(typedef)}`)?.workGroupSize;
  if (!answers) return argument;
  return { ...argument, type: declaredType(CANDIDATES[answers[0] - 2] ?? '') ?? 'struct', size: answers[1] - 1 };
}
