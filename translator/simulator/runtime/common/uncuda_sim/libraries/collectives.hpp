// NCCL within one process. RCCL has the same names.
#pragma once
#include "../host.hpp"

#define NCCL_MAJOR 2
#define NCCL_MINOR 21
#define NCCL_PATCH 5
#define NCCL_VERSION(major, minor, patch) ((major) * 10000 + (minor) * 100 + (patch))
#define NCCL_VERSION_CODE 22105
#define NCCL_UNIQUE_ID_BYTES 128
#define NCCL_COMM_NULL nullptr

typedef struct ncclComm *ncclComm_t;
struct ncclUniqueId {
    char internal[NCCL_UNIQUE_ID_BYTES];
};
enum ncclResult_t {
    ncclSuccess,
    ncclUnhandledCudaError,
    ncclSystemError,
    ncclInternalError,
    ncclInvalidArgument,
    ncclInvalidUsage,
    ncclRemoteError,
    ncclInProgress
};
enum ncclRedOp_t { ncclSum, ncclProd, ncclMax, ncclMin, ncclAvg, ncclNumOps };
enum ncclDataType_t {
    ncclInt8,
    ncclChar = 0,
    ncclUint8,
    ncclInt32,
    ncclInt = 2,
    ncclUint32,
    ncclInt64,
    ncclUint64,
    ncclFloat16,
    ncclHalf = 6,
    ncclFloat32,
    ncclFloat = 7,
    ncclFloat64,
    ncclDouble = 8,
    ncclBfloat16,
    ncclNumTypes
};

#define UNCUDA_ON_STREAM ncclComm_t communicator, CUstream_st *stream
extern "C" {
ncclResult_t ncclGetVersion(int *version);
const char *ncclGetErrorString(ncclResult_t);
ncclResult_t ncclGetUniqueId(ncclUniqueId *);
ncclResult_t ncclCommInitRank(ncclComm_t *, int ranks, ncclUniqueId, int rank);
ncclResult_t ncclCommInitAll(ncclComm_t *, int ranks, const int *devices);
ncclResult_t ncclCommFinalize(ncclComm_t);
ncclResult_t ncclCommDestroy(ncclComm_t);
ncclResult_t ncclCommAbort(ncclComm_t);
ncclResult_t ncclCommGetAsyncError(ncclComm_t, ncclResult_t *);
ncclResult_t ncclCommCount(ncclComm_t, int *);
ncclResult_t ncclCommCuDevice(ncclComm_t, int *);
ncclResult_t ncclCommUserRank(ncclComm_t, int *);
ncclResult_t ncclGroupStart();
ncclResult_t ncclGroupEnd();
ncclResult_t ncclAllReduce(const void *from, void *to, size_t count, ncclDataType_t, ncclRedOp_t, UNCUDA_ON_STREAM);
ncclResult_t ncclReduce(const void *from, void *to, size_t count, ncclDataType_t, ncclRedOp_t, int root,
                        UNCUDA_ON_STREAM);
ncclResult_t ncclReduceScatter(const void *from, void *to, size_t count, ncclDataType_t, ncclRedOp_t, UNCUDA_ON_STREAM);
ncclResult_t ncclAllGather(const void *from, void *to, size_t count, ncclDataType_t, UNCUDA_ON_STREAM);
ncclResult_t ncclBroadcast(const void *from, void *to, size_t count, ncclDataType_t, int root, UNCUDA_ON_STREAM);
ncclResult_t ncclBcast(void *buffer, size_t count, ncclDataType_t, int root, UNCUDA_ON_STREAM);
ncclResult_t ncclSend(const void *from, size_t count, ncclDataType_t, int peer, UNCUDA_ON_STREAM);
ncclResult_t ncclRecv(void *to, size_t count, ncclDataType_t, int peer, UNCUDA_ON_STREAM);
}
