// Brings library functions into a module, each parsed from its own text when it is first called.

import { readModule } from '../../front/llvm/read.ts';
import type { Builder } from '../../ir/builder.ts';
import { orderBlocks } from '../../ir/cfg.ts';
import { callArguments, calledFunction, type Instruction } from '../../ir/instruction.ts';
import type { IrFunction, Module } from '../../ir/module.ts';
import { CallingConvention, Opcode } from '../../ir/opcode.ts';
import { forEachInstruction, type Rewrite, rewriteFunction } from '../../ir/rewrite.ts';
import type { Value } from '../../ir/value.ts';
import { lowerIntrinsics } from '../../passes/intrinsics/index.ts';
import { GLSL_STD } from '../../spirv/grammar.ts';
import type { TargetEnvironment } from '../../target/environment.ts';
import type { MathLibrary } from './expander.ts';
import { FUNCTIONS } from './functions.generated.ts';

/** Their hardware fuses Fma and gets Exp2 to 2 ULP, neither of which Vulkan promises. */
const GPU_VENDORS = /^(NVIDIA|AMD)$/i;
const HARDWARE_INSTRUCTION = /^volute\.__glsl_(\w+)/;

function declarationOf(name: string): string {
  return FUNCTIONS[name][0].replace(/^define (.*) \{\n.*/s, 'declare $1');
}

export class LibraryLinker implements MathLibrary {
  readonly gpuArithmetic: boolean;
  private readonly module: Module;
  private readonly environment: TargetEnvironment;
  private readonly lowerBuiltin: Rewrite;
  private readonly linked = new Map<string, IrFunction>();

  /** `lowerBuiltin` sees the instructions of each linked function, once its intrinsics are lowered. */
  constructor(module: Module, environment: TargetEnvironment, lowerBuiltin: Rewrite) {
    this.module = module;
    this.environment = environment;
    this.gpuArithmetic = GPU_VENDORS.test(environment.vendor);
    this.lowerBuiltin = lowerBuiltin;
  }

  link(name: string, bits: number): IrFunction {
    return this.linkSymbol(`volute.${name}.f${bits}`);
  }

  private linkSymbol(symbol: string): IrFunction {
    const known = this.linked.get(symbol);
    if (known) return known;
    const fn = this.parse(symbol);
    fn.linkage = 'internal';
    fn.callingConvention = CallingConvention.SpirFunction;
    // Positions point into the library's text, which is not the module's.
    fn.position = -1;
    forEachInstruction(fn, (instruction) => {
      instruction.position = -1;
    });
    rewriteFunction(this.module, fn, (instruction, builder) => this.lower(instruction, builder));
    this.linked.set(symbol, fn);
    return fn;
  }

  private parse(symbol: string): IrFunction {
    const [portable, forGpus = portable] = FUNCTIONS[symbol];
    const definition = this.gpuArithmetic ? forGpus : portable;
    const [, ...callees] = new Set(definition.match(/(?<=@)[\w.]+/g));
    const text = [definition, ...callees.map(declarationOf)].join('\n');
    const piece = readModule(text, symbol, { sibling: this.module });
    const [fn] = piece.definitions;
    orderBlocks(fn);
    lowerIntrinsics(piece, this.environment);
    return fn;
  }

  private lower(instruction: Instruction, builder: Builder): Value | null | undefined {
    const callee = calledFunction(instruction);
    if (!callee) return this.lowerBuiltin(instruction, builder);
    const operands = callArguments(instruction);
    const hardware = GLSL_STD.named(HARDWARE_INSTRUCTION.exec(callee.name)?.[1] ?? '');
    if (hardware) return builder.emit(Opcode.GlslStd, instruction.type, operands, hardware.value);
    return builder.call(this.linkSymbol(callee.name), operands);
  }
}
