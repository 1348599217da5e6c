// WebGPU's flags. Dawn's package for Node does not make them global.
/// <reference types="@webgpu/types" />

export const BufferUsage = {
  MapRead: 0x1,
  CopySource: 0x4,
  CopyTarget: 0x8,
  Index: 0x10,
  Vertex: 0x20,
  Uniform: 0x40,
  Storage: 0x80,
  Indirect: 0x100,
  QueryResolve: 0x200,
} as const;

export const TextureUsage = { CopySource: 0x1, CopyTarget: 0x2, Sampled: 0x4, Storage: 0x8 } as const;

export const MAP_READ = 0x1;
export const COMPUTE_STAGE = 0x4;

/** The most that a device may ask of a binding's offset, and what it asks of a texture's rows in a buffer. */
export const WIDEST_ALIGNMENT = 256;

export function roundUp(size: number, alignment: number): number {
  return Math.ceil(size / alignment) * alignment;
}
