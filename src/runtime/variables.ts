// Writes and reads a loaded module's program-scope variables.
import { findNamed } from '../front/builtins/source-names.ts';
import { refuse } from '../support/diagnostic.ts';
import type { ProgramVariable } from '../target/reflection.ts';
import type { DriverProgram, VariableMemory } from './driver.ts';
import { bytesOf, isTypedArray } from './scalars.ts';
import type { ArrayType, TypedArray } from './types.ts';

export class ProgramVariables {
  readonly #program: DriverProgram;
  readonly #memories = new Map<ProgramVariable, VariableMemory | undefined>();

  constructor(program: DriverProgram) {
    this.#program = program;
  }

  write(name: string, data: TypedArray, start: number): void {
    const [{ size }, memory] = this.#find(name);
    if (!isTypedArray(data)) refuse(`variable '${name}' is written from a typed array`);
    const offset = start * data.BYTES_PER_ELEMENT;
    if (!Number.isInteger(start) || start < 0 || offset + data.byteLength > size) {
      refuse(`${data.byteLength} bytes from byte ${offset} do not lie in variable '${name}', which has ${size}`);
    }
    if (data.length > 0) memory.write(bytesOf(data), offset);
  }

  async read<T extends TypedArray>(name: string, type: ArrayType<T>): Promise<T> {
    const [{ size }, memory] = this.#find(name);
    const length = size / type?.BYTES_PER_ELEMENT;
    if (!Number.isInteger(length))
      refuse(`variable '${name}' is read as a class of typed array that fits its ${size} bytes`);
    const data = new type(length);
    if (length > 0) await memory.read(bytesOf(data), 0);
    return data;
  }

  #find(name: string): [ProgramVariable, VariableMemory] {
    const variable = findNamed(this.#program.variables ?? [], name, 'variable');
    const memory = this.#memories.get(variable) ?? this.#program.variable?.(variable);
    this.#memories.set(variable, memory);
    return [variable, memory ?? refuse(`this API gives no access to variable '${name}'`)];
  }
}
