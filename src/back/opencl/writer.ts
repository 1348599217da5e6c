// The last step of the OpenCL back end: kernels as they come, then the other functions and the entry points.
import type { IrFunction } from '../../ir/module.ts';
import type { Compilation, Writer } from '../../pipeline/pass.ts';
import { describerFor } from '../spirv/debug/module.ts';
import { emitAuxData } from './aux-data.ts';
import { emitFunction } from './emit-function.ts';
import { OpenClModuleEmitter } from './emit-module.ts';
import { emitEntryPoints, emitSource } from './entry-points.ts';
import { refuseCycles } from './refusals.ts';
import { needsWholeSurvey, Survey } from './survey.ts';

function isOther(fn: IrFunction): boolean {
  return !fn.isKernel || fn.isDeclaration;
}

export class OpenClWriter implements Writer<Uint8Array> {
  private readonly survey: Survey;
  private readonly emitter: OpenClModuleEmitter;
  private readonly isWhole: boolean;
  private readonly keepsAuxData: boolean;
  /** Passes may add functions and variables while kernels are written. */
  private knownFunctions: number;
  private knownVariables: number;

  constructor(compilation: Compilation) {
    const { module, environment } = compilation;
    this.isWhole = needsWholeSurvey(compilation);
    this.keepsAuxData = compilation.options.keepsAuxData ?? false;
    this.knownFunctions = module.functions.length;
    this.knownVariables = module.variables.length;
    this.survey = new Survey(module);
    this.survey.add(this.isWhole ? module.functions : module.functions.filter(isOther));
    this.emitter = new OpenClModuleEmitter(module, environment, this.survey);
    this.emitter.debug = describerFor(this.emitter, compilation.options, false);
    this.emitter.declareVariables();
  }

  writeKernel(kernel: IrFunction): void {
    const { functions, variables } = this.emitter.module;
    this.survey.add([...functions.slice(this.knownFunctions), kernel]);
    this.knownFunctions = functions.length;
    if (variables.length > this.knownVariables) this.emitter.declareVariables(this.knownVariables);
    this.knownVariables = variables.length;
    this.write(kernel);
    if (!this.isWhole) this.survey.pointees.forget(kernel);
  }

  finish(): Uint8Array {
    const { emitter } = this;
    const { module, references } = emitter;
    references.settle();
    const kept = module.functions.filter((fn) => !fn.isDeclaration || references.isUsed(fn));
    for (const fn of kept) if (isOther(fn)) this.write(fn);
    if (this.keepsAuxData) emitAuxData(emitter, kept);
    refuseCycles(emitter);
    emitEntryPoints(emitter);
    emitSource(emitter);
    emitter.debug?.finish((variable) => emitter.variableIds.get(variable));
    return module.problems.length > 0 ? new Uint8Array() : emitter.builder.finish();
  }

  private write(fn: IrFunction): void {
    this.emitter.attempt(fn, () => emitFunction(this.emitter, fn));
  }
}
