// From text that holds one SPIR-V module to its binary.

import { Capability, MemoryModel } from '../spirv/enums.generated.ts';
import { capabilityClosure } from '../spirv/grammar.ts';
import { type Diagnostic, VoluteError } from '../support/diagnostic.ts';
import { TargetEnvironment } from '../target/environment.ts';
import { resolveTarget } from '../target/resolve.ts';
import { validate } from '../tools/validate/index.ts';
import { definitionOf } from './dialect/index.ts';
import { upgradeLegacyModule } from './dialect/legacy.ts';
import { readChunk } from './input.ts';
import { Failure, fail, note } from './ir/failure.ts';
import { findAll, type Operation } from './ir/operation.ts';
import { TARGET_ENV, targetEnvironmentOf } from './ir/target.ts';
import { lowerAbiAttributes, needsAbiLowering } from './passes/lower-abi.ts';
import { updateVce } from './passes/update-vce.ts';
import { repairShader } from './repair/index.ts';
import { serialize } from './serialize/module.ts';
import { operationOffsetAt } from './serialize/offsets.ts';
import { parseModule } from './text/parse-module.ts';
import { verify } from './verify/index.ts';

export interface CompileMlirOptions {
  /** The name that diagnostics give the input. */
  readonly file: string;
  /** A target that the user named: the binary must suit it, and it stands in for a missing `spirv.target_env`. */
  readonly environment?: TargetEnvironment;
}

function onlyModule(root: Operation): Operation {
  const [module, second] = findAll(root, ({ name }) => name === 'spirv.module' || name === 'spv.module');
  if (!module) fail(0, root.body.length === 0 ? 'the file is empty' : "the file has no 'spirv.module'");
  if (second)
    fail(second.offset, 'a binary holds one module, and this is a second', note(module.offset, 'the first is here'));
  if (module.name === 'spv.module') upgradeLegacyModule(module, definitionOf);
  return module;
}

/** A bare SPIR-V version has kernels and shaders, and the passes must see only the sort that the module is. */
function narrowedTo(module: Operation, target: TargetEnvironment): TargetEnvironment {
  const other = module.number('memory_model') === MemoryModel.OpenCL ? Capability.Shader : Capability.Kernel;
  const capabilities = target.capabilities.filter((capability) => !capabilityClosure([capability]).has(other));
  return new TargetEnvironment({ ...target, capabilities });
}

function firstFault(binary: Uint8Array, target: TargetEnvironment | undefined): Diagnostic | undefined {
  return validate(binary, { target }).find(({ severity }) => severity === 'error');
}

/** Serializes again with each operation's offset in an OpLine, and takes the last one before the fault. */
function refuseInvalid(module: Operation, policy: TargetEnvironment, named: TargetEnvironment | undefined): never {
  const binary = serialize(module, { policy, marksOffsets: true });
  const { message = '', byteOffset = 0 } = firstFault(binary, named) ?? {};
  return fail(operationOffsetAt(binary, byteOffset) ?? module.offset, `the module is not valid SPIR-V: ${message}`);
}

/** The module's `requires` is kept as written if it is enough. Otherwise what the target allows is added to it. */
function serializeValid(module: Operation, named: TargetEnvironment | undefined): Uint8Array {
  const asDeclared = serialize(module);
  if (!firstFault(asDeclared, named)) return asDeclared;
  const policy = named ?? targetEnvironmentOf(module) ?? resolveTarget({ target: 'spv1.6', extensions: ['+all'] });
  const completed = serialize(module, { policy });
  return firstFault(completed, named) ? refuseInvalid(module, policy, named) : completed;
}

function compileText(text: string, named: TargetEnvironment | undefined): Uint8Array {
  const root = parseModule(text, { allowUnregisteredDialect: true, skipHostCode: true });
  verify(root);
  const module = onlyModule(root);
  const environment = targetEnvironmentOf(module) ?? (named && narrowedTo(module, named));
  const needsLowering = needsAbiLowering(module);
  if (!environment && (needsLowering || !module.attributes.has('vce_triple'))) {
    fail(module.offset, `missing '${TARGET_ENV}' attribute; add one, or name a target with --target`);
  }
  if (needsLowering) {
    lowerAbiAttributes(module, environment);
    verify(module);
  }
  repairShader(module);
  if (!module.attributes.has('vce_triple')) updateVce(module, environment);
  return serializeValid(module, named);
}

/** Runs the ABI and requirement passes if the module still needs them. */
export function compileMlir(input: string | Uint8Array, { file, environment }: CompileMlirOptions): Uint8Array {
  const chunk = readChunk(input, file);
  try {
    return compileText(chunk.text, environment);
  } catch (error) {
    throw error instanceof Failure ? new VoluteError(error.reports.map((report) => chunk.diagnostic(report))) : error;
  }
}
