// OpenCL gives a host no way to a program-scope variable. So the module that the driver gets has two more kernels for
// each, which copy it to a buffer and back.
import { Annotations } from '../../spirv/annotations.ts';
import { ExecutionModel, FunctionControl, Op } from '../../spirv/enums.generated.ts';
import { readModule } from '../../spirv/reader.ts';
import { Version } from '../../spirv/version.ts';
import { HEADER_WORDS, type Id, stringWords, WordBuffer, writeModule } from '../../spirv/words.ts';
import { ModuleTypes } from '../../target/module-types.ts';
import type { EntryPoint, ProgramVariable } from '../../target/reflection.ts';
import { exportedVariables } from '../../tools/reflect/variables.ts';
import type { DriverBuffer, DriverKernel, Launch, VariableMemory } from '../driver.ts';

const DIRECTIONS = ['get', 'set'] as const;

const ONCE: Launch = {
  dimensions: 1,
  global: [1, 1, 1],
  local: undefined,
  offset: [0, 0, 0],
  pushConstants: undefined,
};

function accessorName(direction: string, { name }: ProgramVariable): string {
  return `__volute_${direction}_${name}`;
}

function emit(buffer: WordBuffer, op: Op, ...operands: number[]): void {
  buffer.list([((operands.length + 1) << 16) | op, ...operands]);
}

export function withAccessors(binary: Uint8Array): Uint8Array {
  const module = readModule(binary, '<input>');
  let bound = module.bound;
  const [entryPoints, declarations, functions] = [0, 1, 2].map(() => new WordBuffer());
  const types = new Map<string, Id>();
  for (const at of [Op.TypeVoid, Op.TypeInt, Op.TypeFunction].flatMap((op) => module.all(op))) {
    types.set([module.opcode(at), ...module.operands(at)].join(), module.resultId(at));
  }
  // No type may be declared twice.
  const typeOf = (op: Op, ...operands: number[]): Id => {
    const key = [op, ...operands].join();
    const known = types.get(key);
    if (known) return known;
    types.set(key, bound);
    emit(declarations, op, bound, ...operands);
    return bound++;
  };
  for (const [id, variable] of exportedVariables(new ModuleTypes(module, new Annotations(module)))) {
    const [nothing, pointer, size] = [typeOf(Op.TypeVoid), module.typeOf(id), bound++];
    const signature = typeOf(Op.TypeFunction, nothing, pointer);
    emit(declarations, Op.Constant, typeOf(Op.TypeInt, 32, 0), size, variable.size);
    for (const direction of DIRECTIONS) {
      const [kernel, copy, label] = [bound++, bound++, bound++];
      emit(functions, Op.Function, nothing, kernel, FunctionControl.None, signature);
      emit(functions, Op.FunctionParameter, pointer, copy);
      emit(functions, Op.Label, label);
      emit(functions, Op.CopyMemorySized, ...(direction === 'get' ? [copy, id] : [id, copy]), size);
      emit(functions, Op.Return);
      emit(functions, Op.FunctionEnd);
      const name = stringWords(accessorName(direction, variable));
      emit(
        entryPoints,
        Op.EntryPoint,
        ExecutionModel.Kernel,
        kernel,
        ...name,
        ...(module.version >= Version.V1_4 ? [id] : []),
      );
    }
  }
  const { words } = module;
  const afterHead = module.end(module.all(Op.MemoryModel)[0]);
  const firstFunction = module.all(Op.Function)[0] ?? words.length;
  return writeModule(module.version, bound, [
    words.subarray(HEADER_WORDS, afterHead),
    entryPoints.view(),
    words.subarray(afterHead, firstFunction),
    declarations.view(),
    words.subarray(firstFunction),
    functions.view(),
  ]);
}

/** `copy` is a buffer of the variable's size. */
export function variableMemory(
  variable: ProgramVariable,
  copy: DriverBuffer,
  kernelFor: (entry: EntryPoint) => DriverKernel,
): VariableMemory {
  const [get, set] = DIRECTIONS.map((direction) =>
    kernelFor({
      name: accessorName(direction, variable),
      executionModel: 'Kernel',
      arguments: [{ name: 'copy', kind: 'buffer' }],
      bindings: [],
    }),
  );
  const args = [{ buffer: copy, offset: 0, size: variable.size }];
  return {
    write(bytes: Uint8Array, offset: number): void {
      if (bytes.length < variable.size) get.launch(ONCE, args);
      copy.write(bytes, offset);
      set.launch(ONCE, args);
    },
    read(into: Uint8Array, offset: number): Promise<void> {
      get.launch(ONCE, args);
      return copy.read(into, offset);
    },
  };
}
