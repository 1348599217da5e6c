// Brings library functions into a module, each parsed from its own text when it is first called.

import { readPiece } from '../../front/llvm/piece.ts';
import type { Builder } from '../../ir/builder.ts';
import { callArguments, calledFunction, type Instruction } from '../../ir/instruction.ts';
import type { IrFunction, Module } from '../../ir/module.ts';
import { Opcode } from '../../ir/opcode.ts';
import { type Rewrite, rewriteFunction } from '../../ir/rewrite.ts';
import { scalarBits } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { intrinsicLowering } from '../../passes/intrinsics/index.ts';
import { GlslStd } from '../../spirv/enums.generated.ts';
import { GLSL_STD } from '../../spirv/grammar.ts';
import type { TargetEnvironment } from '../../target/environment.ts';
import type { MathLibrary } from './expander.ts';
import { FUNCTIONS } from './functions.generated.ts';
import { buildFused, hasGpuArithmetic } from './fused.ts';

const HARDWARE_INSTRUCTION = /^volute\.__glsl_(\w+)/;

export class LibraryLinker implements MathLibrary {
  private readonly module: Module;
  private readonly environment: TargetEnvironment;
  private readonly lowerBuiltin: Rewrite;
  private readonly linked = new Map<string, IrFunction>();

  /** `lowerBuiltin` sees the instructions of each linked function, once its intrinsics are lowered. */
  constructor(module: Module, environment: TargetEnvironment, lowerBuiltin: Rewrite) {
    this.module = module;
    this.environment = environment;
    this.lowerBuiltin = lowerBuiltin;
  }

  hasGpuArithmetic(bits: number): boolean {
    return hasGpuArithmetic(this.environment, bits);
  }

  fused(builder: Builder, operands: Value[]): Value | undefined {
    return buildFused(builder, this.environment, operands);
  }

  link(name: string, bits: number): IrFunction {
    return this.linkSymbol(`volute.${name}.f${bits}`);
  }

  private linkSymbol(symbol: string): IrFunction {
    const known = this.linked.get(symbol);
    if (known) return known;
    const fn = this.parse(symbol);
    rewriteFunction(this.module, fn, (instruction, builder) => this.lower(instruction, builder));
    this.module.functions.push(fn);
    this.linked.set(symbol, fn);
    return fn;
  }

  private parse(symbol: string): IrFunction {
    const [portable, forGpus = portable] = FUNCTIONS[symbol];
    const definition = this.hasGpuArithmetic(Number(symbol.slice(-2))) ? forGpus : portable;
    const piece = readPiece(definition, (callee) => FUNCTIONS[callee][0], this.module);
    const [fn] = piece.definitions;
    intrinsicLowering(piece, this.environment)(fn);
    return fn;
  }

  private lower(instruction: Instruction, builder: Builder): Value | null | undefined {
    const callee = calledFunction(instruction);
    if (!callee) return this.lowerBuiltin(instruction, builder);
    const operands = callArguments(instruction);
    const hardware = GLSL_STD.named(HARDWARE_INSTRUCTION.exec(callee.name)?.[1] ?? '');
    const mustFuse = hardware?.value === GlslStd.Fma && this.hasGpuArithmetic(scalarBits(instruction.type));
    const fused = mustFuse && this.fused(builder, operands);
    if (fused) return fused;
    if (hardware) return builder.emit(Opcode.GlslStd, instruction.type, operands, hardware.value);
    return builder.call(this.linkSymbol(callee.name), operands);
  }
}
