// The names of canonical instructions in IR text: `OpControlBarrier`, `OpenCL.std.fmax`, `BuiltIn.WorkgroupId`.
import { Opcode } from '../../ir/opcode.ts';
import { WarpOperation } from '../../ir/warp.ts';
import { OperandKind } from '../../spirv/enums.generated.ts';
import { enumerants, GLSL_STD, INSTRUCTIONS, OPENCL_STD } from '../../spirv/grammar.ts';

export interface CanonicalOperation {
  readonly op: Opcode;
  readonly subop: number;
}

interface Names {
  nameOf(subop: number): string;
  named(name: string): { readonly value: number } | undefined;
}

const WARP_NAMES: Names = {
  nameOf: (subop) => WarpOperation[subop],
  named: (name) =>
    /^[A-Z]/.test(name) && name in WarpOperation
      ? { value: WarpOperation[name as keyof typeof WarpOperation] }
      : undefined,
};

/** The family without a prefix comes last. */
const FAMILIES = new Map<Opcode, readonly [prefix: string, names: () => Names]>([
  [Opcode.OpenClStd, ['OpenCL.std.', () => OPENCL_STD]],
  [Opcode.GlslStd, ['GLSL.std.450.', () => GLSL_STD]],
  [Opcode.BuiltIn, ['BuiltIn.', () => enumerants(OperandKind.BuiltIn)]],
  [Opcode.Warp, ['Warp.', () => WARP_NAMES]],
  [Opcode.Spirv, ['', () => INSTRUCTIONS]],
]);

export function canonicalName({ op, subop }: CanonicalOperation): string {
  const family = FAMILIES.get(op);
  return family ? family[0] + family[1]().nameOf(subop) : Opcode[op];
}

export function canonicalNamed(word: string): CanonicalOperation | undefined {
  for (const [op, [prefix, names]] of FAMILIES) {
    const entry = word.startsWith(prefix) ? names().named(word.slice(prefix.length)) : undefined;
    if (entry) return { op, subop: entry.value };
  }
  return undefined;
}
