// Writes debug instructions and their operands in either set. The non-semantic one has constants for literals.
import { pathOf } from '../../../front/llvm/debug/notes.ts';
import type { DebugEntry } from '../../../ir/debug-info.ts';
import { type ModuleBuilder, Section } from '../../../spirv/builder.ts';
import { Capability, Op } from '../../../spirv/enums.generated.ts';
import type { InstructionBuffer } from '../../../spirv/instruction-buffer.ts';
import type { Id } from '../../../spirv/words.ts';
import { DebugOp, NON_SEMANTIC_SET, OPENCL_SET } from './codes.ts';

/** So many characters always fit one instruction. */
const LONGEST_STRING = 60_000;
const LARGEST_WORD = 2 ** 32 - 1;

export interface DebugSource {
  readonly id: Id;
  readonly path: string;
  /** The bytes in each line, if the text is in the module. */
  readonly lineLengths: readonly number[] | undefined;
}

/** Never cuts a surrogate pair. */
function chunksOf(text: string): string[] {
  return text.match(new RegExp(`.{1,${LONGEST_STRING / 2}}`, 'gsu')) ?? [];
}

export function fitted(text: string): string {
  return text.slice(0, LONGEST_STRING).replaceAll('\0', ' ');
}

export class DebugInstructions {
  readonly builder: ModuleBuilder;
  readonly isNonSemantic: boolean;
  private readonly set: Id;
  private readonly shared = new Map<string, Id>();
  private readonly sourcesByPath = new Map<string, DebugSource>();
  private readonly sources = new Map<DebugEntry | undefined, DebugSource>();

  constructor(builder: ModuleBuilder, isNonSemantic: boolean) {
    this.builder = builder;
    this.isNonSemantic = isNonSemantic;
    this.set = builder.importSet(isNonSemantic ? NON_SEMANTIC_SET : OPENCL_SET);
  }

  get none(): Id {
    return this.share(DebugOp.None, []);
  }

  writeIn(buffer: InstructionBuffer, op: DebugOp, operands: readonly number[], id?: Id): Id {
    return buffer.extended(this.set, op, this.builder.registry.voidType(), operands, id);
  }

  write(op: DebugOp, operands: readonly number[], id?: Id): Id {
    return this.writeIn(this.builder.section(Section.Globals), op, operands, id);
  }

  /** For an instruction that has no identity. */
  share(op: DebugOp, operands: readonly number[]): Id {
    const key = `${op} ${operands}`;
    const id = this.shared.get(key) ?? this.write(op, operands);
    this.shared.set(key, id);
    return id;
  }

  number(value = 0): number {
    const word = Math.min(value, LARGEST_WORD);
    return this.isNonSemantic ? this.builder.registry.u32(word) : word;
  }

  /** An operand that is an OpConstant in both sets. It has 64 bits only if it needs them, and the module has them. */
  constant(value: number | bigint = 0): Id {
    const { registry, needs } = this.builder;
    const isWide = (value < 0 || value > LARGEST_WORD) && !this.isNonSemantic && needs.has(Capability.Int64);
    const type = registry.intType(isWide ? 64 : 32);
    return registry.constant(Op.Constant, type, registry.literalWords(type, BigInt(value)));
  }

  text(value = ''): Id {
    return this.builder.string(fitted(value));
  }

  source(file: DebugEntry | undefined): DebugSource {
    let source = this.sources.get(file);
    if (!source) {
      const path = pathOf(file);
      source = this.sourcesByPath.get(path) ?? this.writeSource(path, file?.source);
      this.sourcesByPath.set(path, source);
      this.sources.set(file, source);
    }
    return source;
  }

  /** A line and a column. They must lie within a text that the module has, which `#line` does not promise. */
  position(file: DebugEntry | undefined, line = 0, column = 0): [line: number, column: number] {
    const { lineLengths } = this.source(file);
    if (!lineLengths) return [this.number(line), this.number(column)];
    const within = Math.max(Math.min(line, lineLengths.length), 1);
    return [this.number(within), this.number(Math.min(column, lineLengths[within - 1]))];
  }

  /** The source, the line and the column of a declaration. */
  place({ file, line, column }: DebugEntry): number[] {
    return [this.source(file).id, ...this.position(file, line, column)];
  }

  /** The OpenCL set cannot continue a text, so it gets only one that fits. */
  private writeSource(path: string, text = ''): DebugSource {
    const chunks = chunksOf(text);
    const [first, ...rest] = this.isNonSemantic || chunks.length === 1 ? chunks : [];
    const id = this.write(DebugOp.Source, [this.text(path), ...(first ? [this.text(first)] : [])]);
    for (const chunk of rest) this.write(DebugOp.SourceContinued, [this.text(chunk)]);
    const lines = first ? text.split('\n') : undefined;
    return { id, path, lineLengths: lines?.map((line) => new TextEncoder().encode(line).length) };
  }
}
