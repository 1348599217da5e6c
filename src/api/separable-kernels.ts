// Whether a module's kernels can be compiled apart and still behave as one program.
import { entryPointsOf } from '../front/dialect.ts';
import { IMPORT_PASSES } from '../front/import/index.ts';
import { startReading } from '../front/llvm/read.ts';
import { calledFunction } from '../ir/instruction.ts';
import type { GlobalVariable, IrFunction } from '../ir/module.ts';
import { Opcode } from '../ir/opcode.ts';
import { AddressSpace } from '../ir/type.ts';
import { type CompileOptions, jobOf } from './compile.ts';
import { withRunner } from './pipeline.ts';

/** The text of separate programs would not come in the order of their launches. */
const PRINTS = /printf|assert/;

function isShared({ isConstant, initializer, isModuleLocal, type }: GlobalVariable): boolean {
  return type.addressSpace !== AddressSpace.Local && (!isConstant || (!initializer && !isModuleLocal));
}

/** A call that the import has left is what back ends usually refuse, which should be heard of at once. */
function callsUnknown({ blocks }: IrFunction): boolean {
  return blocks.some(({ instructions }) =>
    instructions.some((instruction) => {
      const callee = calledFunction(instruction);
      return instruction.op === Opcode.Call && (!callee || (callee.isDeclaration && !callee.name.startsWith('llvm.')));
    }),
  );
}

/** Their names, if there are `least` or more. All of such a module is read, verified and imported, which may refuse it. */
export function separableKernels(
  ir: string | Uint8Array,
  options: CompileOptions,
  least: number,
): string[] | undefined {
  const job = jobOf(ir, options);
  const { module: outline } = startReading(ir, job.file, { leavesBodies: true });
  const kernels = entryPointsOf(outline).map(({ name }) => name);
  if (kernels.length < least || outline.functions.some(({ name }) => PRINTS.test(name))) return undefined;
  if (outline.variables.some((variable) => variable.name.startsWith('llvm.global_'))) return undefined;
  const { output: isSeparable } = withRunner(job, (runner, module) => {
    runner.run(IMPORT_PASSES);
    return !module.variables.some(isShared) && !module.functions.some(callsUnknown);
  });
  return isSeparable ? kernels : undefined;
}
