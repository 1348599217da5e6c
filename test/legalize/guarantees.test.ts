// What back ends may rely on after legalization, checked on random programs for several sets of rules.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { verifyModule } from '../../src/analysis/verify/index.ts';
import { printInstruction } from '../../src/front/llvm/print/module.ts';
import { Opcode } from '../../src/ir/opcode.ts';
import { isAggregate, isBool, scalarOf } from '../../src/ir/type.ts';
import { moduleText, Program } from '../differential/program.ts';
import { legalized, legalizeModule } from './support.ts';

const text = moduleText(Array.from({ length: 120 }, (_, seed) => new Program(seed)));

function isLegal(type, rules) {
  const legality = {
    int: () => type.bits === 1 || rules.anyIntegerWidth || rules.integerWidths.includes(type.bits),
    float: () => rules[type.format] ?? true,
    vector: () =>
      rules.vectorLengths.includes(type.length) && type.element.kind !== 'pointer' && isLegal(type.element, rules),
    array: () => type.length > 0 && isLegal(type.element, rules),
    struct: () => type.members.length > 0 && type.members.every((member) => isLegal(member, rules)),
  };
  return legality[type.kind]?.() ?? true;
}

function keepsGuarantees(instruction, rules) {
  const { op, type, operands, elementType } = instruction;
  const accessed = { [Opcode.Load]: type, [Opcode.Store]: operands[0]?.type }[op];
  const describesMemory = op === Opcode.Alloca || op === Opcode.GetElementPtr;
  return (
    op !== Opcode.Freeze &&
    instruction.atomic === undefined &&
    [instruction, ...operands].every((value) => value.kind !== 'expression' && isLegal(value.type, rules)) &&
    !(op >= Opcode.Add && op <= Opcode.AShr && isBool(scalarOf(type))) &&
    !(accessed && (isBool(scalarOf(accessed)) || (isAggregate(accessed) && !rules.typedMemory))) &&
    !(describesMemory && rules.typedMemory && !isLegal(elementType, rules))
  );
}

const VARIANTS = [
  ['OpenCL', 'opencl', {}],
  ['OpenCL without half', 'opencl', { half: false }],
  ['OpenCL with any integer width and bfloat', 'opencl', { anyIntegerWidth: true, bfloat: true }],
  ['Vulkan', 'vulkan1.3', {}],
];

for (const [name, target, changes] of VARIANTS) {
  test(`only legal, well-formed IR is left for ${name}`, () => {
    const { module, rules } = legalized(text, target, changes);
    verifyModule(module);
    assert.deepEqual(
      module.problems.map(({ message }) => message),
      [],
    );
    const instructions = () => module.functions.flatMap((fn) => fn.blocks.flatMap((block) => block.instructions));
    for (const fn of module.functions) {
      const faulty = fn.blocks.flatMap((block) => block.instructions).find((one) => !keepsGuarantees(one, rules));
      assert.equal(faulty && printInstruction(module, fn, faulty), undefined);
    }
    const before = instructions();
    legalizeModule(module, rules);
    assert.ok(
      instructions().every((instruction, index) => instruction === before[index]),
      'a second run changes nothing',
    );
  });
}
