// The part of Vulkan's C interface that compute work needs. Names and numbers are those of vulkan_core.h.
import { refuse } from '../../support/diagnostic.ts';
import {
  bindFunctions,
  cString,
  defineStruct,
  type Handle,
  loadLibrary,
  type NativeFunction,
  type StructPointer,
} from '../native.ts';

const loader = loadLibrary(
  {
    win32: ['vulkan-1.dll'],
    // macOS does not search where the SDK, Homebrew and MacPorts put it.
    darwin: ['', '/usr/local/lib/', '/opt/homebrew/lib/', '/opt/local/lib/'].map(
      (folder) => `${folder}libvulkan.1.dylib`,
    ),
    // Android's has no version in its name.
    default: ['libvulkan.so.1', 'libvulkan.so'],
  },
  "install the Vulkan loader (libvulkan1 on Debian) and your GPU's driver",
);

const CREATE = 'ptr ptr ptr ptr';
const DESTROY = 'ptr ptr ptr';

/** Functions that return a VkResult. */
export const vkTry = bindFunctions(loader, 'i32', {
  vkCreateInstance: 'ptr ptr ptr',
  vkEnumerateInstanceExtensionProperties: 'ptr ptr ptr',
  vkEnumeratePhysicalDevices: 'ptr ptr ptr',
  vkEnumerateDeviceExtensionProperties: 'ptr ptr ptr ptr',
  vkGetPhysicalDeviceImageFormatProperties: 'ptr u32 u32 u32 u32 u32 ptr',
  vkCreateDevice: CREATE,
  vkCreateBuffer: CREATE,
  vkCreateBufferView: CREATE,
  vkCreateImage: CREATE,
  vkCreateImageView: CREATE,
  vkCreateSampler: CREATE,
  vkAllocateMemory: CREATE,
  vkCreateCommandPool: CREATE,
  vkCreateFence: CREATE,
  vkCreateQueryPool: CREATE,
  vkCreateShaderModule: CREATE,
  vkCreateDescriptorPool: CREATE,
  vkCreateDescriptorSetLayout: CREATE,
  vkCreatePipelineCache: CREATE,
  vkGetPipelineCacheData: 'ptr ptr ptr ptr',
  vkCreatePipelineLayout: CREATE,
  vkCreateComputePipelines: 'ptr ptr u32 ptr ptr ptr',
  vkBindBufferMemory: 'ptr ptr ptr u64',
  vkBindImageMemory: 'ptr ptr ptr u64',
  vkMapMemory: 'ptr ptr u64 u64 u32 ptr',
  vkAllocateCommandBuffers: 'ptr ptr ptr',
  vkAllocateDescriptorSets: 'ptr ptr ptr',
  vkResetCommandPool: 'ptr ptr u32',
  vkResetDescriptorPool: 'ptr ptr u32',
  vkResetFences: 'ptr u32 ptr',
  vkBeginCommandBuffer: 'ptr ptr',
  vkEndCommandBuffer: 'ptr',
  vkQueueSubmit: 'ptr u32 ptr ptr',
  vkWaitForFences: 'ptr u32 ptr u32 u64',
  vkGetQueryPoolResults: 'ptr ptr u32 u32 size ptr u64 u32',
});

/** Functions that cannot fail. */
export const vk = bindFunctions(loader, 'void', {
  vkGetPhysicalDeviceProperties: 'ptr ptr',
  vkGetPhysicalDeviceProperties2: 'ptr ptr',
  vkGetPhysicalDeviceFeatures2: 'ptr ptr',
  vkGetPhysicalDeviceMemoryProperties: 'ptr ptr',
  vkGetPhysicalDeviceQueueFamilyProperties: 'ptr ptr ptr',
  vkGetPhysicalDeviceFormatProperties: 'ptr u32 ptr',
  vkGetDeviceQueue: 'ptr u32 u32 ptr',
  vkGetBufferMemoryRequirements: 'ptr ptr ptr',
  vkGetImageMemoryRequirements: 'ptr ptr ptr',
  vkUpdateDescriptorSets: 'ptr u32 ptr u32 ptr',
  vkDestroyInstance: 'ptr ptr',
  vkDestroyDevice: 'ptr ptr',
  vkDestroyBuffer: DESTROY,
  vkDestroyBufferView: DESTROY,
  vkDestroyImage: DESTROY,
  vkDestroyImageView: DESTROY,
  vkDestroySampler: DESTROY,
  vkFreeMemory: DESTROY,
  vkDestroyCommandPool: DESTROY,
  vkDestroyFence: DESTROY,
  vkDestroyQueryPool: DESTROY,
  vkDestroyShaderModule: DESTROY,
  vkDestroyDescriptorPool: DESTROY,
  vkDestroyDescriptorSetLayout: DESTROY,
  vkDestroyPipelineLayout: DESTROY,
  vkDestroyPipelineCache: DESTROY,
  vkDestroyPipeline: DESTROY,
  vkCmdPipelineBarrier: 'ptr u32 u32 u32 u32 ptr u32 ptr u32 ptr',
  vkCmdBindPipeline: 'ptr u32 ptr',
  vkCmdBindDescriptorSets: 'ptr u32 ptr u32 u32 ptr u32 ptr',
  vkCmdPushConstants: 'ptr ptr u32 u32 u32 ptr',
  vkCmdDispatch: 'ptr u32 u32 u32',
  vkCmdFillBuffer: 'ptr ptr u64 u64 u32',
  vkCmdCopyBuffer: 'ptr ptr ptr u32 ptr',
  vkCmdCopyBufferToImage: 'ptr ptr ptr u32 u32 ptr',
  vkCmdCopyImageToBuffer: 'ptr ptr u32 ptr u32 ptr',
  vkCmdClearColorImage: 'ptr ptr u32 ptr u32 ptr',
  vkCmdResetQueryPool: 'ptr ptr u32 u32',
  vkCmdWriteTimestamp: 'ptr u32 ptr u32',
});

export const vkAddress = bindFunctions<'vkGetBufferDeviceAddress' | 'vkGetInstanceProcAddr', number | bigint>(
  loader,
  'u64',
  {
    vkGetBufferDeviceAddress: 'ptr ptr',
    vkGetInstanceProcAddr: 'ptr str',
  },
);

function typed(sType: number, members: string): StructPointer {
  return defineStruct(`u32 sType, ptr next, ${members}`, { sType });
}

const NAMES = 'u32 layerCount, strs layers, u32 extensionCount, strs extensions';
const SHARING = 'u32 sharingMode, u32 familyCount, ptr families';
const SUBRESOURCES = 'u32 aspect, u32 firstLevel, u32 levels, u32 firstLayer, u32 layers';

/** Structs that lie inside others are written out in place. */
export const Struct = {
  ApplicationInfo: typed(0, 'str name, u32 version, str engine, u32 engineVersion, u32 apiVersion'),
  InstanceCreateInfo: typed(1, `u32 flags, ptr application, ${NAMES}`),
  DeviceQueueCreateInfo: typed(2, 'u32 flags, u32 family, u32 count, ptr priorities'),
  DeviceCreateInfo: typed(3, `u32 flags, u32 queueCount, ptr queues, ${NAMES}, ptr features`),
  SubmitInfo: typed(4, 'u32 waitCount, ptr waits, ptr stages, u32 count, ptr commands, u32 signalCount, ptr signals'),
  MemoryAllocateInfo: typed(5, 'u64 size, u32 type'),
  MemoryAllocateFlagsInfo: typed(1000060000, 'u32 flags, u32 deviceMask'),
  FenceCreateInfo: typed(8, 'u32 flags'),
  QueryPoolCreateInfo: typed(11, 'u32 flags, u32 type, u32 count, u32 statistics'),
  BufferCreateInfo: typed(12, `u32 flags, u64 size, u32 usage, ${SHARING}`),
  BufferViewCreateInfo: typed(13, 'u32 flags, ptr buffer, u32 format, u64 offset, u64 range'),
  BufferDeviceAddressInfo: typed(1000244001, 'ptr buffer'),
  ImageCreateInfo: typed(
    14,
    `u32 flags, u32 type, u32 format, u32 width, u32 height, u32 depth, u32 levels, u32 layers, u32 samples, u32 tiling, u32 usage, ${SHARING}, u32 layout`,
  ),
  ImageViewCreateInfo: typed(
    15,
    `u32 flags, ptr image, u32 type, u32 format, u32 r, u32 g, u32 b, u32 a, ${SUBRESOURCES}`,
  ),
  ShaderModuleCreateInfo: typed(16, 'u32 flags, size bytes, ptr code'),
  PipelineCacheCreateInfo: typed(17, 'u32 flags, size bytes, ptr data'),
  ComputePipelineCreateInfo: typed(
    29,
    'u32 flags, u32 padding, u32 stageType, ptr stageNext, u32 stageFlags, u32 stage, ptr module, str name, ptr specialization, ptr layout, ptr base, i32 baseIndex',
  ),
  RequiredSubgroupSizeCreateInfo: typed(1000225001, 'u32 size'),
  PipelineLayoutCreateInfo: typed(30, 'u32 flags, u32 setCount, ptr sets, u32 rangeCount, ptr ranges'),
  SamplerCreateInfo: typed(
    31,
    'u32 flags, u32 magnify, u32 minify, u32 mipmap, u32 u, u32 v, u32 w, u32 bias, u32 isAnisotropic, u32 anisotropy, u32 compares, u32 comparison, u32 minLod, u32 maxLod, u32 border, u32 unnormalized',
  ),
  DescriptorSetLayoutCreateInfo: typed(32, 'u32 flags, u32 count, ptr bindings'),
  DescriptorPoolCreateInfo: typed(33, 'u32 flags, u32 maxSets, u32 sizeCount, ptr sizes'),
  DescriptorSetAllocateInfo: typed(34, 'ptr pool, u32 count, ptr layouts'),
  WriteDescriptorSet: typed(
    35,
    'ptr set, u32 binding, u32 element, u32 count, u32 type, ptr image, ptr buffer, ptr texels',
  ),
  CommandPoolCreateInfo: typed(39, 'u32 flags, u32 family'),
  CommandBufferAllocateInfo: typed(40, 'ptr pool, u32 level, u32 count'),
  CommandBufferBeginInfo: typed(42, 'u32 flags, ptr inheritance'),
  ImageMemoryBarrier: typed(
    45,
    `u32 sourceAccess, u32 access, u32 oldLayout, u32 layout, i32 sourceFamily, i32 family, ptr image, ${SUBRESOURCES}`,
  ),
  ImageSubresourceRange: defineStruct(SUBRESOURCES),
  BufferCopy: defineStruct('u64 from, u64 to, u64 size'),
  BufferImageCopy: defineStruct(
    'u64 offset, u32 rowLength, u32 rows, u32 aspect, u32 level, u32 firstLayer, u32 layers, i32 x, i32 y, i32 z, u32 width, u32 height, u32 depth',
  ),
  SpecializationInfo: defineStruct('u32 count, ptr entries, size bytes, ptr data'),
  SpecializationMapEntry: defineStruct('u32 id, u32 offset, size bytes'),
  Word: defineStruct('u32 word'),
  PushConstantRange: defineStruct('u32 stages, u32 offset, u32 size'),
  DescriptorSetLayoutBinding: defineStruct('u32 binding, u32 type, u32 count, u32 stages, ptr samplers'),
  DescriptorPoolSize: defineStruct('u32 type, u32 count'),
  DescriptorBufferInfo: defineStruct('ptr buffer, u64 offset, u64 range'),
  DescriptorImageInfo: defineStruct('ptr sampler, ptr view, u32 layout'),
};

export const WHOLE_SIZE = 0xffff_ffff_ffff_ffffn;
export const SHADER_STAGE_COMPUTE = 0x20;
export const BIND_POINT_COMPUTE = 1;
export const LAYOUT_GENERAL = 1;
export const ACCESS_READ_WRITE = 0x18000;
/** The pipeline stages that our commands run in: compute shader and transfer. */
export const WORK_STAGES = 0x1800;

const RESULTS: Readonly<Record<number, string>> = {
  [-1]: 'the host is out of memory (VK_ERROR_OUT_OF_HOST_MEMORY)',
  [-2]: 'the device is out of memory (VK_ERROR_OUT_OF_DEVICE_MEMORY)',
  [-3]: 'the driver could not set it up (VK_ERROR_INITIALIZATION_FAILED)',
  [-4]: 'the device was lost, as after a stray memory access or a kernel that runs too long; open it again (VK_ERROR_DEVICE_LOST)',
  [-5]: 'memory could not be mapped (VK_ERROR_MEMORY_MAP_FAILED)',
  [-6]: 'a layer could not be loaded (VK_ERROR_LAYER_NOT_PRESENT)',
  [-10]: 'the driver allows no more such objects (VK_ERROR_TOO_MANY_OBJECTS)',
  [-13]: 'the driver gives no reason (VK_ERROR_UNKNOWN)',
};

/** `action` completes "Vulkan could not …". */
export function check(result: number, action: string): void {
  if (result < 0) refuse(`Vulkan could not ${action}: ${RESULTS[result] ?? `VkResult ${result}`}`);
}

/** Calls a function whose last parameter receives a handle. */
export function create(action: string, callee: NativeFunction, ...args: unknown[]): Handle {
  const handle = new BigUint64Array(1);
  check(callee(...args, handle), action);
  return handle[0];
}

/** Calls a function that takes a count and an array twice: for the count, then for the items. */
export function enumerate(itemBytes: number, callee: NativeFunction, ...args: unknown[]): ArrayBuffer[] {
  const count = new Uint32Array(1);
  callee(...args, count, null);
  const items = new ArrayBuffer(count[0] * itemBytes);
  if (count[0] > 0) callee(...args, count, items);
  return Array.from({ length: count[0] }, (_, index) => items.slice(index * itemBytes, (index + 1) * itemBytes));
}

export function extensionNames(callee: NativeFunction, ...args: unknown[]): string[] {
  return enumerate(260, callee, ...args).map((properties) => cString(new Uint8Array(properties)));
}
