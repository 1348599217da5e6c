// Replaces each number by the steps that its Collatz sequence takes to reach 1.
fn steps(start: u32) u32 {
    var number: u64 = start;
    var count: u32 = 0;
    while (number > 1) : (count += 1) {
        number = if (number % 2 == 0) number / 2 else 3 * number + 1;
    }
    return count;
}

export fn collatz(numbers: [*]addrspace(.global) u32, length: u32) callconv(.kernel) void {
    const index = @workGroupId(0) * @workGroupSize(0) + @workItemId(0);
    if (index < length) numbers[index] = steps(numbers[index]);
}
