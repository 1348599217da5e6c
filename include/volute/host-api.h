// The runtime's host API, for CUDA or for HIP: `_(Malloc)` is `cudaMalloc` or `hipMalloc`, and `_Attribute` and
// `_Make` spell two other families. Host code is parsed and left out, so the functions take any arguments, and no value
// or layout here is ever used.

#define __VOLUTE_HANDLE(name) typedef struct _(name) *_(name##_t);

// Errors and devices.
enum _(Error) { _(Success),
  _(ErrorInvalidValue), _(ErrorMemoryAllocation), _(ErrorOutOfMemory), _(ErrorInitializationError),
  _(ErrorCudartUnloading), _(ErrorInvalidConfiguration), _(ErrorInvalidPitchValue), _(ErrorInvalidSymbol),
  _(ErrorInvalidDevicePointer), _(ErrorInvalidMemcpyDirection), _(ErrorInsufficientDriver), _(ErrorDevicesUnavailable),
  _(ErrorInvalidDeviceFunction), _(ErrorNoDevice), _(ErrorInvalidDevice), _(ErrorNoKernelImageForDevice),
  _(ErrorUnsupportedLimit), _(ErrorPeerAccessUnsupported), _(ErrorInvalidResourceHandle), _(ErrorNotReady),
  _(ErrorIllegalAddress), _(ErrorLaunchOutOfResources), _(ErrorLaunchTimeout), _(ErrorPeerAccessAlreadyEnabled),
  _(ErrorPeerAccessNotEnabled), _(ErrorSetOnActiveProcess), _(ErrorAssert), _(ErrorHostMemoryAlreadyRegistered),
  _(ErrorHostMemoryNotRegistered), _(ErrorMisalignedAddress), _(ErrorLaunchFailure), _(ErrorNotPermitted),
  _(ErrorNotSupported), _(ErrorUnknown) };
typedef enum _(Error) _(Error_t);
const char *_(GetErrorString)(_(Error_t)), *_(GetErrorName)(_(Error_t));
typedef struct { char bytes[16]; } _(UUID_t);
struct _(DeviceProp) {
  char name[256], gcnArchName[256];
  _(UUID_t) uuid;
  size_t totalGlobalMem, totalConstMem, sharedMemPerBlock, sharedMemPerBlockOptin, sharedMemPerMultiprocessor,
    reservedSharedMemPerBlock, memPitch, textureAlignment, texturePitchAlignment, surfaceAlignment;
  int major, minor, warpSize, multiProcessorCount, regsPerBlock, regsPerMultiprocessor, maxThreadsPerBlock,
    maxThreadsDim[3], maxGridSize[3], maxThreadsPerMultiProcessor, maxBlocksPerMultiProcessor, clockRate,
    memoryClockRate, memoryBusWidth, l2CacheSize, persistingL2CacheMaxSize, accessPolicyMaxWindowSize, deviceOverlap,
    asyncEngineCount, kernelExecTimeoutEnabled, integrated, canMapHostMemory, computeMode, concurrentKernels,
    ECCEnabled, pciBusID, pciDeviceID, pciDomainID, tccDriver, unifiedAddressing, managedMemory,
    concurrentManagedAccess, pageableMemoryAccess, hostNativeAtomicSupported, isMultiGpuBoard, cooperativeLaunch,
    streamPrioritiesSupported, globalL1CacheSupported, localL1CacheSupported, computePreemptionSupported,
    memoryPoolsSupported, maxTexture1D, maxTexture1DLinear, maxTexture2D[2], maxTexture3D[3], maxTexture1DLayered[2],
    maxTexture2DLayered[3];
};
enum _(DeviceAttr) { _Attribute(MaxThreadsPerBlock), _Attribute(MaxBlockDimX), _Attribute(MaxBlockDimY),
  _Attribute(MaxBlockDimZ), _Attribute(MaxGridDimX), _Attribute(MaxGridDimY), _Attribute(MaxGridDimZ),
  _Attribute(MaxSharedMemoryPerBlock), _Attribute(MaxSharedMemoryPerBlockOptin),
  _Attribute(MaxSharedMemoryPerMultiprocessor), _Attribute(TotalConstantMemory), _Attribute(WarpSize),
  _Attribute(MaxRegistersPerBlock), _Attribute(MaxRegistersPerMultiprocessor), _Attribute(ClockRate),
  _Attribute(MemoryClockRate), _Attribute(GlobalMemoryBusWidth), _Attribute(L2CacheSize), _Attribute(GpuOverlap),
  _Attribute(AsyncEngineCount), _Attribute(MultiProcessorCount), _Attribute(MultiprocessorCount),
  _Attribute(MaxThreadsPerMultiProcessor), _Attribute(MaxBlocksPerMultiprocessor), _Attribute(KernelExecTimeout),
  _Attribute(Integrated), _Attribute(CanMapHostMemory), _Attribute(ComputeMode), _Attribute(ConcurrentKernels),
  _Attribute(UnifiedAddressing), _Attribute(ComputeCapabilityMajor), _Attribute(ComputeCapabilityMinor),
  _Attribute(ManagedMemory), _Attribute(ConcurrentManagedAccess), _Attribute(PageableMemoryAccess),
  _Attribute(CooperativeLaunch), _Attribute(MemoryPoolsSupported) };
enum _(ComputeMode) { _(ComputeModeDefault), _(ComputeModeExclusive), _(ComputeModeProhibited),
  _(ComputeModeExclusiveProcess) };
enum _(Limit) { _(LimitStackSize), _(LimitPrintfFifoSize), _(LimitMallocHeapSize), _(LimitDevRuntimeSyncDepth),
  _(LimitDevRuntimePendingLaunchCount), _(LimitMaxL2FetchGranularity), _(LimitPersistingL2CacheSize) };
enum { _(DeviceScheduleAuto), _(DeviceScheduleSpin), _(DeviceScheduleYield), _(DeviceScheduleBlockingSync) = 4,
  _(DeviceBlockingSync) = 4, _(DeviceMapHost) = 8, _(CpuDeviceId) = -1, _(InvalidDeviceId) = -2 };
_(Error_t) _(GetLastError)(...), _(PeekAtLastError)(...), _(GetDevice)(...), _(SetDevice)(...), _(GetDeviceCount)(...),
  _(GetDeviceProperties)(...), _(ChooseDevice)(...), _(DeviceGetAttribute)(...), _(DeviceSynchronize)(...),
  _(DeviceReset)(...), _(ThreadSynchronize)(...), _(ThreadExit)(...), _(SetDeviceFlags)(...), _(GetDeviceFlags)(...),
  _(DeviceSetLimit)(...), _(DeviceGetLimit)(...), _(DeviceSetCacheConfig)(...), _(DeviceGetCacheConfig)(...),
  _(DeviceSetSharedMemConfig)(...), _(DeviceCanAccessPeer)(...), _(DeviceEnablePeerAccess)(...),
  _(DeviceDisablePeerAccess)(...), _(DeviceGetPCIBusId)(...), _(DriverGetVersion)(...), _(RuntimeGetVersion)(...),
  _(ProfilerStart)(...), _(ProfilerStop)(...), _(CtxResetPersistingL2Cache)(...);

// Memory.
__VOLUTE_HANDLE(Array) __VOLUTE_HANDLE(MipmappedArray) __VOLUTE_HANDLE(MemPool)
enum _(MemcpyKind) { _(MemcpyHostToHost), _(MemcpyHostToDevice), _(MemcpyDeviceToHost), _(MemcpyDeviceToDevice),
  _(MemcpyDefault) };
enum _(MemoryType) { _(MemoryTypeUnregistered), _(MemoryTypeHost), _(MemoryTypeDevice), _(MemoryTypeManaged) };
enum _(MemoryAdvise) { _(MemAdviseSetReadMostly), _(MemAdviseUnsetReadMostly), _(MemAdviseSetPreferredLocation),
  _(MemAdviseUnsetPreferredLocation), _(MemAdviseSetAccessedBy), _(MemAdviseUnsetAccessedBy) };
enum _(MemLocationType) { _(MemLocationTypeInvalid), _(MemLocationTypeDevice), _(MemLocationTypeHost) };
enum { _(HostAllocDefault), _(HostAllocPortable), _(HostAllocMapped), _(HostAllocWriteCombined) = 4,
  _(HostRegisterDefault) = 0, _(HostRegisterPortable), _(HostRegisterMapped), _(MemAttachGlobal) = 1, _(MemAttachHost),
  _(MemAttachSingle) = 4, _(MemPoolAttrReleaseThreshold), _(ArrayDefault) = 0, _(ArrayLayered),
  _(ArraySurfaceLoadStore), _(ArrayCubemap) = 4, _(ArrayTextureGather) = 8 };
struct _(MemLocation) { _(MemLocationType) type; int id; };
struct _(PointerAttributes) { _(MemoryType) type; int device; void *devicePointer, *hostPointer; };
struct _(Extent) { size_t width, height, depth; };
struct _(Pos) { size_t x, y, z; };
struct _(PitchedPtr) { void *ptr; size_t pitch, xsize, ysize; };
struct _(Memcpy3DParms) {
  _(Array_t) srcArray, dstArray;
  _(Pos) srcPos, dstPos;
  _(PitchedPtr) srcPtr, dstPtr;
  _(Extent) extent;
  _(MemcpyKind) kind;
};
_(Extent) _Make(Extent)(...);
_(Pos) _Make(Pos)(...);
_(PitchedPtr) _Make(PitchedPtr)(...);
_(Error_t) _(Malloc)(...), _(MallocManaged)(...), _(MallocHost)(...), _(MallocPitch)(...), _(Malloc3D)(...),
  _(MallocAsync)(...), _(MallocArray)(...), _(Malloc3DArray)(...), _(MallocMipmappedArray)(...), _(Free)(...),
  _(FreeHost)(...), _(FreeAsync)(...), _(FreeArray)(...), _(FreeMipmappedArray)(...), _(HostAlloc)(...),
  _(HostRegister)(...), _(HostUnregister)(...), _(HostGetDevicePointer)(...), _(Memcpy)(...), _(MemcpyAsync)(...),
  _(Memcpy2D)(...), _(Memcpy2DAsync)(...), _(Memcpy3D)(...), _(Memcpy3DAsync)(...), _(MemcpyPeer)(...),
  _(MemcpyPeerAsync)(...), _(MemcpyToSymbol)(...), _(MemcpyToSymbolAsync)(...), _(MemcpyFromSymbol)(...),
  _(MemcpyFromSymbolAsync)(...), _(MemcpyToArray)(...), _(MemcpyFromArray)(...), _(Memcpy2DToArray)(...),
  _(Memcpy2DToArrayAsync)(...), _(Memcpy2DFromArray)(...), _(Memset)(...), _(MemsetAsync)(...), _(Memset2D)(...),
  _(Memset2DAsync)(...), _(Memset3D)(...), _(MemGetInfo)(...), _(MemPrefetchAsync)(...), _(MemAdvise)(...),
  _(GetSymbolAddress)(...), _(GetSymbolSize)(...), _(GetMipmappedArrayLevel)(...), _(ArrayGetInfo)(...),
  _(PointerGetAttributes)(...), _(DeviceGetDefaultMemPool)(...), _(MemPoolSetAttribute)(...);

// Streams, events and graphs.
typedef struct CUstream_st *_(Stream_t);
__VOLUTE_HANDLE(Event) __VOLUTE_HANDLE(Graph) __VOLUTE_HANDLE(GraphNode) __VOLUTE_HANDLE(GraphExec)
typedef void (*_(HostFn_t))(void *), (*_(StreamCallback_t))(_(Stream_t), _(Error_t), void *);
extern const _(Stream_t) _(StreamLegacy), _(StreamPerThread);
enum _(StreamCaptureMode) { _(StreamCaptureModeGlobal), _(StreamCaptureModeThreadLocal), _(StreamCaptureModeRelaxed) };
enum _(AccessProperty) { _(AccessPropertyNormal), _(AccessPropertyStreaming), _(AccessPropertyPersisting) };
enum _(StreamAttrID) { _(StreamAttributeAccessPolicyWindow) };
enum { _(StreamNonBlocking) = 1, _(EventDefault) = 0, _(EventBlockingSync), _(EventDisableTiming),
  _(EventInterprocess) = 4 };
struct _(AccessPolicyWindow) { void *base_ptr; size_t num_bytes; float hitRatio; _(AccessProperty) hitProp, missProp; };
union _(StreamAttrValue) { _(AccessPolicyWindow) accessPolicyWindow; };
struct _(KernelNodeParams) { void *func; dim3 gridDim, blockDim; unsigned sharedMemBytes; void **kernelParams, **extra; };
struct _(MemsetParams) { void *dst; size_t pitch; unsigned value, elementSize; size_t width, height; };
struct _(HostNodeParams) { _(HostFn_t) fn; void *userData; };
_(Error_t) _(StreamCreate)(...), _(StreamCreateWithFlags)(...), _(StreamCreateWithPriority)(...), _(StreamDestroy)(...),
  _(StreamSynchronize)(...), _(StreamQuery)(...), _(StreamWaitEvent)(...), _(StreamAddCallback)(...),
  _(StreamAttachMemAsync)(...), _(StreamSetAttribute)(...), _(StreamBeginCapture)(...), _(StreamEndCapture)(...),
  _(DeviceGetStreamPriorityRange)(...), _(EventCreate)(...), _(EventCreateWithFlags)(...), _(EventDestroy)(...),
  _(EventRecord)(...), _(EventQuery)(...), _(EventSynchronize)(...), _(EventElapsedTime)(...), _(GraphCreate)(...),
  _(GraphDestroy)(...), _(GraphClone)(...), _(GraphGetNodes)(...), _(GraphInstantiate)(...),
  _(GraphInstantiateWithFlags)(...), _(GraphLaunch)(...), _(GraphExecDestroy)(...),
  _(GraphExecKernelNodeSetParams)(...), _(GraphAddKernelNode)(...), _(GraphAddMemcpyNode)(...),
  _(GraphAddMemsetNode)(...), _(GraphAddHostNode)(...), _(GraphAddDependencies)(...);

// Kernels.
enum _(FuncCache) { _(FuncCachePreferNone), _(FuncCachePreferShared), _(FuncCachePreferL1), _(FuncCachePreferEqual) };
enum _(FuncAttribute) { _(FuncAttributeMaxDynamicSharedMemorySize), _(FuncAttributePreferredSharedMemoryCarveout) };
enum _(SharedMemConfig) { _(SharedMemBankSizeDefault), _(SharedMemBankSizeFourByte), _(SharedMemBankSizeEightByte) };
enum _(SharedCarveout) { _(SharedmemCarveoutDefault), _(SharedmemCarveoutMaxL1), _(SharedmemCarveoutMaxShared) };
struct _(FuncAttributes) {
  size_t sharedSizeBytes, constSizeBytes, localSizeBytes;
  int maxThreadsPerBlock, numRegs, ptxVersion, binaryVersion, maxDynamicSharedSizeBytes;
};
_(Error_t) _(LaunchKernel)(...), _(LaunchCooperativeKernel)(...), _(LaunchHostFunc)(...), _(FuncGetAttributes)(...),
  _(FuncSetAttribute)(...), _(FuncSetCacheConfig)(...), _(FuncSetSharedMemConfig)(...),
  _(OccupancyMaxActiveBlocksPerMultiprocessor)(...), _(OccupancyMaxPotentialBlockSize)(...),
  _(OccupancyMaxPotentialBlockSizeVariableSMem)(...);

// Textures and surfaces.
typedef unsigned long long _(TextureObject_t), _(SurfaceObject_t);
enum _(ChannelFormatKind) { _(ChannelFormatKindSigned), _(ChannelFormatKindUnsigned), _(ChannelFormatKindFloat),
  _(ChannelFormatKindNone) };
enum _(ResourceType) { _(ResourceTypeArray), _(ResourceTypeMipmappedArray), _(ResourceTypeLinear),
  _(ResourceTypePitch2D) };
enum _(TextureAddressMode) { _(AddressModeWrap), _(AddressModeClamp), _(AddressModeMirror), _(AddressModeBorder) };
enum _(TextureFilterMode) { _(FilterModePoint), _(FilterModeLinear) };
enum _(TextureReadMode) { _(ReadModeElementType), _(ReadModeNormalizedFloat) };
enum _(SurfaceBoundaryMode) { _(BoundaryModeZero), _(BoundaryModeClamp), _(BoundaryModeTrap) };
struct _(ChannelFormatDesc) { int x, y, z, w; _(ChannelFormatKind) f; };
template <class = void> _(ChannelFormatDesc) _(CreateChannelDesc)(...);
struct _(ResourceDesc) {
  _(ResourceType) resType;
  union {
    struct { _(Array_t) array; } array;
    struct { _(MipmappedArray_t) mipmap; } mipmap;
    struct { void *devPtr; _(ChannelFormatDesc) desc; size_t sizeInBytes; } linear;
    struct { void *devPtr; _(ChannelFormatDesc) desc; size_t width, height, pitchInBytes; } pitch2D;
  } res;
};
struct _(TextureDesc) {
  _(TextureAddressMode) addressMode[3];
  _(TextureFilterMode) filterMode, mipmapFilterMode;
  _(TextureReadMode) readMode;
  int sRGB, normalizedCoords, maxAnisotropy;
  float borderColor[4], mipmapLevelBias, minMipmapLevelClamp, maxMipmapLevelClamp;
};
_(Error_t) _(CreateTextureObject)(...), _(DestroyTextureObject)(...), _(CreateSurfaceObject)(...),
  _(DestroySurfaceObject)(...), _(GetChannelDesc)(...);

// Memory that another process or a graphics API shares.
typedef struct { char reserved[64]; } _(IpcMemHandle_t), _(IpcEventHandle_t);
enum { _(IpcMemLazyEnablePeerAccess) = 1 };
_(Error_t) _(IpcGetMemHandle)(...), _(IpcOpenMemHandle)(...), _(IpcCloseMemHandle)(...), _(IpcGetEventHandle)(...),
  _(IpcOpenEventHandle)(...);
__VOLUTE_HANDLE(GraphicsResource)
enum { _(GraphicsMapFlagsNone), _(GraphicsMapFlagsReadOnly), _(GraphicsMapFlagsWriteDiscard),
  _(GraphicsRegisterFlagsNone) = 0, _(GraphicsRegisterFlagsReadOnly), _(GraphicsRegisterFlagsWriteDiscard) };
_(Error_t) _(GraphicsGLRegisterBuffer)(...), _(GraphicsGLRegisterImage)(...), _(GraphicsUnregisterResource)(...),
  _(GraphicsMapResources)(...), _(GraphicsUnmapResources)(...), _(GraphicsResourceGetMappedPointer)(...),
  _(GraphicsResourceSetMapFlags)(...), _(GraphicsSubResourceGetMappedArray)(...);

#undef _Attribute
#undef _Make
