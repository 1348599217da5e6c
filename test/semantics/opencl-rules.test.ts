// The validation rules of OpenCL's SPIR-V environment that `spirv-val` leaves out.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { needs } from '../support/tools.ts';
import { irOf, validAssembly } from './support.ts';

const TOOLS = needs('clang-22', 'spirv-val');
const SCOPES = ['all', 'device', 'group', 'sub-group', 'item'];
const ORDERS = { 0: 'relaxed', 2: 'acquire', 4: 'release', 8: 'acq_rel', 16: 'seq_cst' };

/** Each atomic and barrier, with its scope for memory and its order. */
function stepsIn(assembly) {
  const pattern = /Op(Atomic\w+|\w+Barrier).*? %uint_(\d) %uint_(\d+)(?: %uint_(\d+))?/g;
  return [...assembly.matchAll(pattern)].map(([, name, ...numbers]) => {
    const [scope, semantics] = numbers.slice(name === 'ControlBarrier' ? 1 : 0);
    return `${name} ${SCOPES[scope]} ${ORDERS[semantics & 30]}`;
  });
}

function device(features) {
  const capabilities = ['Kernel', 'Addresses', 'Int8', 'Int64'];
  return { formatVersion: 1, api: 'opencl', spirvVersion: '1.2', capabilities, features };
}

const update = (ordering) => `target triple = "spir64-unknown-unknown"
define spir_kernel void @k(ptr addrspace(1) %x) {
  %old = atomicrmw add ptr addrspace(1) %x, i32 1 ${ordering}
  ret void
}`;

test("OpenCL 1.2's atomics are relaxed on the device, and its fences sequential in the group", TOOLS, () => {
  const source = `void f(global int *x, local int *y) {
    atomic_add(y, 7); mem_fence(CLK_GLOBAL_MEM_FENCE); barrier(0); __sync_fetch_and_add(x, 7);
  }`;
  assert.deepEqual(stepsIn(validAssembly(irOf(source, 'k.cl', ['-cl-std=CL1.2']), 'opencl1.2', 'opencl1.2')), [
    'AtomicIAdd device relaxed',
    'MemoryBarrier group seq_cst',
    'ControlBarrier group seq_cst',
    'MemoryBarrier group seq_cst',
    'AtomicIAdd device relaxed',
    'MemoryBarrier group seq_cst',
  ]);
});

test("a device's atomics and fences have only the scopes and orders that it lists", TOOLS, () => {
  const steps = (ordering, ...features) =>
    stepsIn(validAssembly(update(ordering), device(['fence_order_acq_rel', ...features]), 'spv1.2'));
  assert.deepEqual(steps('monotonic'), ['AtomicIAdd device relaxed']);
  assert.deepEqual(steps('acquire', 'atomic_order_acq_rel', 'atomic_scope_device'), ['AtomicIAdd device acquire']);
  assert.deepEqual(steps('release', 'fence_scope_device'), [
    'MemoryBarrier device release',
    'AtomicIAdd device relaxed',
  ]);
  assert.throws(
    () => steps('release'),
    /:3:3: error: ordering across work-groups needs the feature fence_scope_device/,
  );
  assert.throws(() => steps('seq_cst', 'fence_scope_device'), /sequential consistency needs/);
  assert.throws(() => steps('monotonic', 'fence_scope_devise'), /unknown feature .*'fence_scope_device'/);
});
