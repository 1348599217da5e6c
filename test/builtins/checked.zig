// In Debug mode, an index out of bounds panics, with a message that Zig formats through function pointers.
const tens = [_]u32{ 10, 20, 30 };

export fn lookup(numbers: [*]addrspace(.global) u32) callconv(.kernel) void {
    const index = @workGroupId(0) * @workGroupSize(0) + @workItemId(0);
    numbers[index] = tens[numbers[index]];
}
