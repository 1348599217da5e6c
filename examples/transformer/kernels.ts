import type { BufferArgument, StructArgument } from 'volute/runtime';

export type Model = {
  width: number;
  heads: number;
  epsilon: number;
};

export type Layer = {
  inputs: number;
  outputs: number;
  appliesGelu: number;
  addsToOutput: number;
};

export type Kernels = {
  rms_norm: [
    model: StructArgument<Model>,
    _in: BufferArgument<Float32Array>,
    gain: BufferArgument<Uint16Array>,
    out: BufferArgument<Float32Array>,
  ];
  linear: [
    layer: StructArgument<Layer>,
    _in: BufferArgument<Float32Array>,
    weights: BufferArgument<Uint16Array>,
    out: BufferArgument<Float32Array>,
  ];
  attend: [model: StructArgument<Model>, qkv: BufferArgument<Float32Array>, out: BufferArgument<Float32Array>];
};
