// Gives the buffers that a kernel accesses their bindings, after those of its images: see docs/vulkan-portable.md.
import type { GlobalVariable } from '../../ir/module.ts';
import { unsupported } from '../../ir/problem.ts';
import type { Value } from '../../ir/value.ts';
import { Decoration } from '../../spirv/enums.generated.ts';
import { NARROW_BUFFER_NUMBERS } from '../../target/reflection.ts';
import type { BufferUse } from '../memory/buffer-uses.ts';
import { bindAt, type Kernel, type ShaderModule, ShaderSpace } from '../shader-module.ts';

export interface BoundBuffer {
  readonly variable: GlobalVariable;
  /** Where the buffer starts, in a binding that it shares with others. */
  readonly start: Value | undefined;
}

export function nextBinding(kernel: Kernel): number {
  return kernel.arguments.filter(({ image }) => image).length + kernel.buffers.length;
}

/** One buffer in each, but past the limit the last arguments share one. */
function packed(accessed: readonly BufferUse[], limit = Infinity): BufferUse[][] {
  const alone = (uses: readonly BufferUse[]): BufferUse[][] => uses.map((use) => [use]);
  if (accessed.length <= limit) return alone(accessed);
  const implicit = accessed.filter(({ argument }) => argument === undefined);
  const given = accessed.filter(({ argument }) => argument !== undefined);
  const room = Math.max(0, limit - implicit.length - 1);
  return [...alone(given.slice(0, room)), given.slice(room), ...alone(implicit)];
}

/** A host may pass one buffer twice, unless a parameter is `restrict`. */
function mayAlias(use: BufferUse, other: BufferUse): boolean {
  const isOpen = ({ root, argument }: BufferUse): boolean => argument !== undefined && !root.attributes.has('noalias');
  return use !== other && isOpen(use) && isOpen(other) && (use.isWritten || other.isWritten);
}

function qualifiersOf(sharers: readonly BufferUse[], accessed: readonly BufferUse[]): Decoration[] {
  if (sharers.some((use) => accessed.some((other) => mayAlias(use, other)))) return [Decoration.Aliased];
  return sharers.some(({ isWritten }) => isWritten) ? [] : [Decoration.NonWritable];
}

function reflectBinding(kernel: Kernel, { root, argument }: BufferUse, binding: number): void {
  if (argument !== undefined) kernel.arguments[argument] = { ...kernel.arguments[argument], binding };
  for (const implicit of kernel.implicit) if (kernel.parameterOf(implicit) === root) implicit.binding = binding;
}

export function assignBindings(
  program: ShaderModule,
  kernel: Kernel,
  uses: readonly BufferUse[],
): Map<BufferUse, BoundBuffer> {
  const { types, layout } = program.module;
  if (layout.pointerBits() === 32 && uses.length >= NARROW_BUFFER_NUMBERS) {
    unsupported(`32-bit pointers tell at most ${NARROW_BUFFER_NUMBERS - 1} buffers apart; make the IR for spir64`);
  }
  const accessed = uses.filter(({ isAccessed }) => isAccessed);
  const bound = new Map<BufferUse, BoundBuffer>();
  for (const sharers of packed(accessed, program.environment.statedLimits.maxPerStageDescriptorStorageBuffers)) {
    const binding = nextBinding(kernel);
    const isShared = sharers.length > 1;
    const name = isShared ? 'shared_buffers' : sharers[0].name.replace('-', '_');
    const variable = bindAt(program.addVariable(name, ShaderSpace.StorageBuffer, types.array(types.i8, 0)), 0, binding);
    variable.isConstant = !sharers.some(({ isWritten }) => isWritten);
    for (const decoration of qualifiersOf(sharers, accessed)) {
      variable.decorations?.push({ decoration, operands: [] });
    }
    kernel.buffers.push({ binding, access: variable.isConstant ? 'read' : 'read-write' });
    for (const use of sharers) {
      reflectBinding(kernel, use, binding);
      bound.set(use, {
        variable,
        start: isShared ? kernel.implicitValue('buffer-start', types.i32, use.argument) : undefined,
      });
    }
  }
  return bound;
}
