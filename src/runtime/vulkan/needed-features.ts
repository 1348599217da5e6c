// What a module needs of a Vulkan device that its capabilities do not say, by the names in target/features.ts.
import { ExecutionMode, Op, OpClass, Scope, StorageClass } from '../../spirv/enums.generated.ts';
import { instructionOf } from '../../spirv/grammar.ts';
import type { SpirvModule } from '../../spirv/module.ts';
import type { Id } from '../../spirv/words.ts';
import type { WidthFeature } from '../../target/features.ts';

const MODE_FEATURES: Partial<Record<ExecutionMode, WidthFeature>> = {
  [ExecutionMode.SignedZeroInfNanPreserve]: 'shaderSignedZeroInfNanPreserveFloat',
  [ExecutionMode.DenormPreserve]: 'shaderDenormPreserveFloat',
  [ExecutionMode.RoundingModeRTE]: 'shaderRoundingModeRTEFloat',
};

const FLOAT_ATOMICS: Partial<Record<Op, string>> = {
  [Op.AtomicFAddEXT]: 'Add',
  [Op.AtomicFMinEXT]: 'MinMax',
  [Op.AtomicFMaxEXT]: 'MinMax',
};

function definitionOf(module: SpirvModule, id: Id): Uint32Array {
  return module.operands(module.definition(id));
}

function widthOf(module: SpirvModule, type: Id): number {
  const [first] = definitionOf(module, type);
  return module.opcodeOf(type) === Op.TypeVector ? widthOf(module, first) : first;
}

function atomicFeature(module: SpirvModule, op: Op, pointer: Id): string | undefined {
  const [storage, type] = definitionOf(module, module.typeOf(pointer));
  if (storage !== StorageClass.Workgroup) return undefined;
  const width = widthOf(module, type);
  if (FLOAT_ATOMICS[op]) return `shaderSharedFloat${width}Atomic${FLOAT_ATOMICS[op]}`;
  return width === 64 && module.opcodeOf(type) === Op.TypeInt ? 'shaderSharedInt64Atomics' : undefined;
}

function featureAt(module: SpirvModule, at: number): string | undefined {
  const op = module.opcode(at);
  const operand = (index: number): number => module.operands(at)[index];
  switch (op) {
    case Op.ExecutionMode: {
      const feature = MODE_FEATURES[operand(1) as ExecutionMode];
      return feature && `${feature}${operand(2)}`;
    }
    case Op.ExecutionModeId: {
      const isStrict = operand(1) === ExecutionMode.FPFastMathDefault && !definitionOf(module, operand(3))[0];
      return isStrict ? `shaderSignedZeroInfNanPreserveFloat${widthOf(module, operand(2))}` : undefined;
    }
    case Op.FmaKHR:
      return `shaderFmaFloat${widthOf(module, module.resultType(at))}`;
    case Op.ReadClockKHR:
      return definitionOf(module, operand(0))[0] === Scope.Device ? 'shaderDeviceClock' : undefined;
    case Op.GroupNonUniformRotateKHR:
      return operand(3) ? 'shaderSubgroupRotateClustered' : undefined;
    default:
      return instructionOf(op).class === OpClass.Atomic ? atomicFeature(module, op, operand(0)) : undefined;
  }
}

/** Requires a valid module. */
export function neededFeatures(module: SpirvModule): string[] {
  const features = new Set<string>();
  for (const at of module.instructions) {
    const feature = featureAt(module, at);
    if (feature) features.add(feature);
  }
  return [...features];
}
