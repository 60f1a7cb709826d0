// The functions of the runtime API. Host code is read only to find the instances of kernels that it launches.
#ifndef __CUDA_RUNTIME_API_H__
#define __CUDA_RUNTIME_API_H__
#define __CHANNEL_DESCRIPTOR_H__
#define __DRIVER_FUNCTIONS_H__
#define CUDART_VERSION UNCUDA_API_VERSION
#define __CUDART_API_VERSION CUDART_VERSION

#include "driver_types.h"
#include "host_defines.h"
#include "runtime_graphs.h"
#include "vector_types.h"

// Errors and versions.
cudaError_t cudaGetLastError(), cudaPeekAtLastError();
const char *cudaGetErrorName(cudaError_t), *cudaGetErrorString(cudaError_t);
cudaError_t cudaDriverGetVersion(int *), cudaRuntimeGetVersion(int *);
cudaError_t cudaProfilerStart(), cudaProfilerStop();

// Devices.
cudaError_t cudaGetDeviceCount(int *), cudaGetDevice(int *), cudaSetDevice(int), cudaSetDeviceFlags(unsigned);
cudaError_t cudaDeviceSynchronize(), cudaThreadSynchronize(), cudaDeviceReset(), cudaThreadExit();
cudaError_t cudaGetDeviceProperties(cudaDeviceProp *, int), cudaChooseDevice(int *, const cudaDeviceProp *);
cudaError_t cudaDeviceGetAttribute(int *, cudaDeviceAttr, int), cudaDeviceGetPCIBusId(char *, int, int);
cudaError_t cudaDeviceGetLimit(size_t *, cudaLimit), cudaDeviceSetLimit(cudaLimit, size_t);
cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache), cudaThreadSetCacheConfig(cudaFuncCache);
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig);
cudaError_t cudaDeviceCanAccessPeer(int *, int, int);
cudaError_t cudaDeviceEnablePeerAccess(int, unsigned), cudaDeviceDisablePeerAccess(int);

// Streams and events.
cudaError_t cudaStreamCreate(cudaStream_t *), cudaStreamCreateWithFlags(cudaStream_t *, unsigned);
cudaError_t cudaStreamCreateWithPriority(cudaStream_t *, unsigned, int), cudaDeviceGetStreamPriorityRange(int *, int *);
cudaError_t cudaStreamGetPriority(cudaStream_t, int *), cudaStreamGetFlags(cudaStream_t, unsigned *);
cudaError_t cudaStreamQuery(cudaStream_t), cudaStreamSynchronize(cudaStream_t), cudaStreamDestroy(cudaStream_t);
cudaError_t cudaStreamWaitEvent(cudaStream_t, cudaEvent_t, unsigned = 0);
cudaError_t cudaStreamAddCallback(cudaStream_t, cudaStreamCallback_t, void *, unsigned);
cudaError_t cudaLaunchHostFunc(cudaStream_t, cudaHostFn_t, void *);
cudaError_t cudaEventCreate(cudaEvent_t *, unsigned = 0), cudaEventCreateWithFlags(cudaEvent_t *, unsigned);
cudaError_t cudaEventRecord(cudaEvent_t, cudaStream_t = 0);
cudaError_t cudaEventRecordWithFlags(cudaEvent_t, cudaStream_t = 0, unsigned = 0);
cudaError_t cudaEventQuery(cudaEvent_t), cudaEventSynchronize(cudaEvent_t), cudaEventDestroy(cudaEvent_t);
cudaError_t cudaEventElapsedTime(float *, cudaEvent_t, cudaEvent_t);

// Kernels.
template <class Kernel> cudaError_t cudaLaunchKernel(Kernel *, dim3, dim3, void **, size_t = 0, cudaStream_t = 0);
template <class Kernel> cudaError_t cudaLaunchCooperativeKernel(Kernel *, dim3, dim3, void **, size_t = 0, cudaStream_t = 0);
template <class Kernel> cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *, Kernel *);
template <class Kernel> cudaError_t cudaFuncSetAttribute(Kernel *, cudaFuncAttribute, int);
template <class Kernel> cudaError_t cudaFuncSetCacheConfig(Kernel *, cudaFuncCache);
template <class Kernel> cudaError_t cudaFuncSetSharedMemConfig(Kernel *, cudaSharedMemConfig);
template <class Kernel> cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *, Kernel, int, size_t);
template <class Kernel> cudaError_t cudaOccupancyMaxPotentialBlockSize(int *, int *, Kernel, size_t = 0, int = 0);

// Allocation. A function and a template, as in CUDA: code may name the one, and give the other its argument.
#define UNCUDA_ALLOCATES(name, ...)           \
    cudaError_t name(void **, __VA_ARGS__); \
    template <class Element> cudaError_t name(Element **, __VA_ARGS__);
UNCUDA_ALLOCATES(cudaMalloc, size_t)
UNCUDA_ALLOCATES(cudaMallocAsync, size_t, cudaStream_t)
UNCUDA_ALLOCATES(cudaMallocAsync, size_t, cudaMemPool_t, cudaStream_t)
UNCUDA_ALLOCATES(cudaMallocFromPoolAsync, size_t, cudaMemPool_t, cudaStream_t)
UNCUDA_ALLOCATES(cudaMallocHost, size_t, unsigned = 0)
UNCUDA_ALLOCATES(cudaMallocManaged, size_t, unsigned = cudaMemAttachGlobal)
UNCUDA_ALLOCATES(cudaMallocPitch, size_t *, size_t, size_t)
UNCUDA_ALLOCATES(cudaHostAlloc, size_t, unsigned)
UNCUDA_ALLOCATES(cudaHostGetDevicePointer, void *, unsigned)
#undef UNCUDA_ALLOCATES
cudaError_t cudaMalloc3D(cudaPitchedPtr *, cudaExtent);
cudaError_t cudaFree(void *), cudaFreeHost(void *), cudaFreeAsync(void *, cudaStream_t);
cudaError_t cudaHostRegister(void *, size_t, unsigned), cudaHostUnregister(void *);
cudaError_t cudaMemGetInfo(size_t *, size_t *), cudaPointerGetAttributes(cudaPointerAttributes *, const void *);
cudaError_t cudaMemAdvise(const void *, size_t, cudaMemoryAdvise, int);
cudaError_t cudaMemPrefetchAsync(const void *, size_t, int, cudaStream_t = 0);
cudaError_t cudaMemAdvise(const void *, size_t, cudaMemoryAdvise, cudaMemLocation);
cudaError_t cudaMemPrefetchAsync(const void *, size_t, cudaMemLocation, unsigned, cudaStream_t = 0);
cudaError_t cudaMemAdvise_v2(const void *, size_t, cudaMemoryAdvise, cudaMemLocation);
cudaError_t cudaMemPrefetchAsync_v2(const void *, size_t, cudaMemLocation, unsigned, cudaStream_t = 0);
cudaError_t cudaStreamAttachMemAsync(cudaStream_t, const volatile void *, size_t = 0, unsigned = cudaMemAttachSingle);

// Copies and fills. Each has an Async form, which also takes a stream.
#define UNCUDA_QUEUES(name, ...) cudaError_t name(__VA_ARGS__), name##Async(__VA_ARGS__, cudaStream_t = 0);
UNCUDA_QUEUES(cudaMemcpy2D, void *, size_t, const void *, size_t, size_t, size_t, cudaMemcpyKind)
UNCUDA_QUEUES(cudaMemcpy3D, const cudaMemcpy3DParms *)
UNCUDA_QUEUES(cudaMemcpy, void *, const void *, size_t, cudaMemcpyKind)
UNCUDA_QUEUES(cudaMemcpyPeer, void *, int, const void *, int, size_t)
UNCUDA_QUEUES(cudaMemcpyToArray, cudaArray_t, size_t, size_t, const void *, size_t, cudaMemcpyKind)
UNCUDA_QUEUES(cudaMemcpyFromArray, void *, cudaArray_const_t, size_t, size_t, size_t, cudaMemcpyKind)
UNCUDA_QUEUES(cudaMemcpy2DToArray, cudaArray_t, size_t, size_t, const void *, size_t, size_t, size_t, cudaMemcpyKind)
UNCUDA_QUEUES(cudaMemcpy2DFromArray, void *, size_t, cudaArray_const_t, size_t, size_t, size_t, size_t, cudaMemcpyKind)
UNCUDA_QUEUES(cudaMemset, void *, int, size_t)
UNCUDA_QUEUES(cudaMemset2D, void *, size_t, int, size_t, size_t)
UNCUDA_QUEUES(cudaMemset3D, cudaPitchedPtr, int, cudaExtent)
#undef UNCUDA_QUEUES

// Device variables.
template <class Symbol>
cudaError_t cudaMemcpyToSymbol(const Symbol &, const void *, size_t, size_t = 0, cudaMemcpyKind = cudaMemcpyHostToDevice);
template <class Symbol>
cudaError_t cudaMemcpyToSymbolAsync(const Symbol &, const void *, size_t, size_t = 0,
                                    cudaMemcpyKind = cudaMemcpyHostToDevice, cudaStream_t = 0);
template <class Symbol>
cudaError_t cudaMemcpyFromSymbol(void *, const Symbol &, size_t, size_t = 0, cudaMemcpyKind = cudaMemcpyDeviceToHost);
template <class Symbol>
cudaError_t cudaMemcpyFromSymbolAsync(void *, const Symbol &, size_t, size_t = 0, cudaMemcpyKind = cudaMemcpyDeviceToHost,
                                      cudaStream_t = 0);
template <class Symbol> cudaError_t cudaGetSymbolAddress(void **, const Symbol &);
template <class Symbol> cudaError_t cudaGetSymbolSize(size_t *, const Symbol &);

// Arrays, textures and surfaces.
cudaExtent make_cudaExtent(size_t, size_t, size_t);
cudaPos make_cudaPos(size_t, size_t, size_t);
cudaPitchedPtr make_cudaPitchedPtr(void *, size_t, size_t, size_t);
template <class Texel> cudaChannelFormatDesc cudaCreateChannelDesc();
cudaChannelFormatDesc cudaCreateChannelDesc(int, int, int, int, cudaChannelFormatKind);
cudaChannelFormatDesc cudaCreateChannelDescHalf(), cudaCreateChannelDescHalf2(), cudaCreateChannelDescHalf4();
cudaError_t cudaMallocArray(cudaArray_t *, const cudaChannelFormatDesc *, size_t, size_t = 0, unsigned = 0);
cudaError_t cudaMalloc3DArray(cudaArray_t *, const cudaChannelFormatDesc *, cudaExtent, unsigned = 0);
cudaError_t cudaFreeArray(cudaArray_t), cudaGetChannelDesc(cudaChannelFormatDesc *, cudaArray_const_t);
cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc *, cudaExtent *, unsigned *, cudaArray_t);
cudaError_t cudaCreateTextureObject(cudaTextureObject_t *, const cudaResourceDesc *, const cudaTextureDesc *,
                                    const cudaResourceViewDesc *);
cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t *, const cudaResourceDesc *);
cudaError_t cudaDestroyTextureObject(cudaTextureObject_t), cudaDestroySurfaceObject(cudaSurfaceObject_t);
#endif
