// How Volute's WGSL is laid out, for those who read it back. This is a stored format: see docs/webgpu-abi.md.

/** Opens the part that is one kernel's own, its variables and its entry point. That function's name follows. */
export const KERNEL_HEADING = '// Kernel ';

/** Opens the last line, whose rest is the module's reflection as JSON. */
export const WGSL_REFLECTION_PREFIX = '// volute.reflection:';
