// What the functions of a WGSL module share: names, structs, helpers and overrides.
import type { Constant } from '../../ir/constant.ts';
import { decodeFloat } from '../../ir/float-bits.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { IrFunction, Module } from '../../ir/module.ts';
import { recordProblem, unsupported } from '../../ir/problem.ts';
import type { StructType, Type } from '../../ir/type.ts';
import type { ShaderModule } from '../../shader/shader-module.ts';
import type { SpecConstant } from '../../target/reflection.ts';
import { constantExpression, hasLiteral } from './constants.ts';
import { identifierFor, Names } from './names.ts';
import { scalarName, shapedName } from './types.ts';

export type Feature = 'shader-f16' | 'subgroups';

const LARGEST_OVERRIDE_ID = 65535;

export class ModuleWriter {
  readonly program: ShaderModule;
  readonly module: Module;
  readonly notesLines: boolean;
  readonly names = new Names();
  /** Of the function that is being written, which must not hide what is declared meanwhile. */
  localNames: Names | undefined = undefined;
  readonly features = new Set<Feature>();
  readonly callees = new Set<IrFunction>();
  readonly overrides: string[] = [];
  /** Structs and helpers. */
  readonly declarations: string[] = [];
  /** The program's own. */
  readonly specConstants: SpecConstant[] = [];
  private readonly declared = new Map<unknown, string>();
  private readonly reported = new Set<string>();

  constructor(program: ShaderModule, notesLines: boolean) {
    this.program = program;
    this.notesLines = notesLines;
    this.module = program.module;
    // Kernels have the first claim on their names.
    for (const { fn } of program.kernels) this.functionName(fn);
  }

  addName(identifier: string): string {
    return this.names.add(identifier, this.localNames);
  }

  functionName(fn: IrFunction): string {
    return this.once(fn, () => this.addName(identifierFor(fn.name.replaceAll('.', '_'), 'function_')));
  }

  typeName(type: Type): string {
    if (type.kind === 'array') return `array<${this.typeName(type.element)}, ${type.length}>`;
    if (type.kind === 'struct') return this.once(type, () => this.declareStruct(type));
    const scalar = scalarName(type);
    if (scalar === 'f16') this.features.add('shader-f16');
    return shapedName(type, scalar);
  }

  helper(wish: string, signature: string, body: readonly string[]): string {
    return this.once(wish, () => {
      const name = this.addName(wish);
      this.declarations.push([`fn ${name}${signature} {`, ...body.map((line) => `  ${line}`), '}'].join('\n'));
      return name;
    });
  }

  hiddenZero(): string {
    return this.once('hidden zero', () => {
      const name = this.addName('hidden_zero');
      this.declarations.push(`var<private> ${name}: u32;`);
      return name;
    });
  }

  /** One of the kernel ABI's. */
  abiOverride(id: number): string {
    const axis = this.program.workGroupSizeSpecIds.indexOf(id);
    const part = this.program.partConstantName(id);
    const wish = axis >= 0 ? `local_size_${'xyz'[axis]}` : `launch_${part ?? `constant_${id}`}`;
    return this.once(id, () => this.declareOverride(id, wish, this.module.constants.i32(part ? 0 : 1)));
  }

  override(id: number, wish: string, initial: Constant): string {
    return this.once(id, () => {
      const name = this.declareOverride(id, identifierFor(wish, `spec${id}`), initial);
      const type = this.typeName(initial.type).replace('u32', 'i32');
      const number =
        initial.kind === 'float'
          ? decodeFloat(initial.type, initial.bits)
          : initial.kind === 'int'
            ? initial.signed
            : 0;
      this.specConstants.push({
        id,
        name: wish || name,
        type,
        default: String(type === 'bool' ? number !== 0 : number),
      });
      return name;
    });
  }

  /** A refusal becomes a problem of the module, once for each function. */
  attempt(fn: IrFunction, instruction: Instruction | undefined, write: () => void): void {
    try {
      write();
    } catch (error) {
      const key = `${fn.name} ${(error as Error).message}`;
      if (!this.reported.has(key)) recordProblem(this.module.problems, error, fn, instruction);
      this.reported.add(key);
    }
  }

  private declareStruct({ name: wish = '', members }: StructType): string {
    const lines = members.map((member, index) => `  m${index}: ${this.typeName(member)},`);
    const name = this.addName(identifierFor(wish.replace(/^(struct|class|union)\./, ''), 'Tuple'));
    this.declarations.push([`struct ${name} {`, ...lines, '}'].join('\n'));
    return name;
  }

  private declareOverride(id: number, wish: string, initial: Constant): string {
    if (id > LARGEST_OVERRIDE_ID) unsupported(`WebGPU has no constant id over ${LARGEST_OVERRIDE_ID}`);
    if (!hasLiteral(initial)) unsupported('on WebGPU a specialization constant must be zero or a normal number');
    const name = this.addName(wish);
    this.overrides.push(
      `@id(${id}) override ${name}: ${this.typeName(initial.type)} = ${constantExpression(this, initial).text};`,
    );
    return name;
  }

  private once(key: unknown, declare: () => string): string {
    const name = this.declared.get(key) ?? declare();
    this.declared.set(key, name);
    return name;
  }
}
