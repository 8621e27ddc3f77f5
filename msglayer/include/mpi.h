/* Toroid's MPI. docs/mpi.md lists what is here; a call that is not declared is not provided. */
#ifndef TOROID_MPI_H
#define TOROID_MPI_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define MPI_VERSION 3
#define MPI_SUBVERSION 1

/* Handles of different kinds have different values, so a swapped argument is caught. */
typedef int MPI_Comm;
typedef int MPI_Datatype;
typedef int MPI_Op;
typedef struct MPI_Request_object* MPI_Request;
typedef ptrdiff_t MPI_Aint;

typedef struct MPI_Status {
  int MPI_SOURCE;
  int MPI_TAG;
  int MPI_ERROR;
  unsigned toroid_bytes;
} MPI_Status;

#define MPI_COMM_NULL ((MPI_Comm)0x2c000000)
#define MPI_COMM_WORLD ((MPI_Comm)0x2c000001)
#define MPI_COMM_SELF ((MPI_Comm)0x2c000002)

#define MPI_DATATYPE_NULL ((MPI_Datatype)0x2d000000)
#define MPI_CHAR ((MPI_Datatype)0x2d000001)
#define MPI_SIGNED_CHAR ((MPI_Datatype)0x2d000002)
#define MPI_UNSIGNED_CHAR ((MPI_Datatype)0x2d000003)
#define MPI_BYTE ((MPI_Datatype)0x2d000004)
#define MPI_WCHAR ((MPI_Datatype)0x2d000005)
#define MPI_SHORT ((MPI_Datatype)0x2d000006)
#define MPI_UNSIGNED_SHORT ((MPI_Datatype)0x2d000007)
#define MPI_INT ((MPI_Datatype)0x2d000008)
#define MPI_UNSIGNED ((MPI_Datatype)0x2d000009)
#define MPI_LONG ((MPI_Datatype)0x2d00000a)
#define MPI_UNSIGNED_LONG ((MPI_Datatype)0x2d00000b)
#define MPI_LONG_LONG ((MPI_Datatype)0x2d00000c)
#define MPI_UNSIGNED_LONG_LONG ((MPI_Datatype)0x2d00000d)
#define MPI_FLOAT ((MPI_Datatype)0x2d00000e)
#define MPI_DOUBLE ((MPI_Datatype)0x2d00000f)
#define MPI_LONG_DOUBLE ((MPI_Datatype)0x2d000010)
#define MPI_C_BOOL ((MPI_Datatype)0x2d000011)
#define MPI_INT8_T ((MPI_Datatype)0x2d000012)
#define MPI_INT16_T ((MPI_Datatype)0x2d000013)
#define MPI_INT32_T ((MPI_Datatype)0x2d000014)
#define MPI_INT64_T ((MPI_Datatype)0x2d000015)
#define MPI_UINT8_T ((MPI_Datatype)0x2d000016)
#define MPI_UINT16_T ((MPI_Datatype)0x2d000017)
#define MPI_UINT32_T ((MPI_Datatype)0x2d000018)
#define MPI_UINT64_T ((MPI_Datatype)0x2d000019)
#define MPI_AINT ((MPI_Datatype)0x2d00001a)
#define MPI_C_FLOAT_COMPLEX ((MPI_Datatype)0x2d00001b)
#define MPI_C_DOUBLE_COMPLEX ((MPI_Datatype)0x2d00001c)
#define MPI_SHORT_INT ((MPI_Datatype)0x2d00001d)
#define MPI_2INT ((MPI_Datatype)0x2d00001e)
#define MPI_LONG_INT ((MPI_Datatype)0x2d00001f)
#define MPI_FLOAT_INT ((MPI_Datatype)0x2d000020)
#define MPI_DOUBLE_INT ((MPI_Datatype)0x2d000021)
#define MPI_LONG_DOUBLE_INT ((MPI_Datatype)0x2d000022)
#define MPI_LONG_LONG_INT MPI_LONG_LONG
#define MPI_C_COMPLEX MPI_C_FLOAT_COMPLEX

#define MPI_OP_NULL ((MPI_Op)0x2e000000)
#define MPI_MAX ((MPI_Op)0x2e000001)
#define MPI_MIN ((MPI_Op)0x2e000002)
#define MPI_SUM ((MPI_Op)0x2e000003)
#define MPI_PROD ((MPI_Op)0x2e000004)
#define MPI_LAND ((MPI_Op)0x2e000005)
#define MPI_LOR ((MPI_Op)0x2e000006)
#define MPI_LXOR ((MPI_Op)0x2e000007)
#define MPI_BAND ((MPI_Op)0x2e000008)
#define MPI_BOR ((MPI_Op)0x2e000009)
#define MPI_BXOR ((MPI_Op)0x2e00000a)
#define MPI_MAXLOC ((MPI_Op)0x2e00000b)
#define MPI_MINLOC ((MPI_Op)0x2e00000c)

#define MPI_REQUEST_NULL ((MPI_Request)0)
#define MPI_STATUS_IGNORE ((MPI_Status*)0)
#define MPI_STATUSES_IGNORE ((MPI_Status*)0)
#define MPI_IN_PLACE ((void*)1)

#define MPI_ANY_SOURCE (-1)
#define MPI_ANY_TAG (-1)
#define MPI_PROC_NULL (-2)
#define MPI_UNDEFINED (-32766)
#define MPI_MAX_PROCESSOR_NAME 128
#define MPI_MAX_ERROR_STRING 256

#define MPI_THREAD_SINGLE 0
#define MPI_THREAD_FUNNELED 1
#define MPI_THREAD_SERIALIZED 2
#define MPI_THREAD_MULTIPLE 3

#define MPI_SUCCESS 0
#define MPI_ERR_BUFFER 1
#define MPI_ERR_COUNT 2
#define MPI_ERR_TYPE 3
#define MPI_ERR_TAG 4
#define MPI_ERR_COMM 5
#define MPI_ERR_RANK 6
#define MPI_ERR_REQUEST 7
#define MPI_ERR_ROOT 8
#define MPI_ERR_GROUP 9
#define MPI_ERR_OP 10
#define MPI_ERR_TOPOLOGY 11
#define MPI_ERR_DIMS 12
#define MPI_ERR_ARG 13
#define MPI_ERR_UNKNOWN 14
#define MPI_ERR_TRUNCATE 15
#define MPI_ERR_OTHER 16
#define MPI_ERR_INTERN 17
#define MPI_ERR_IN_STATUS 18
#define MPI_ERR_PENDING 19

/* The environment */
int MPI_Init(int* argc, char*** argv);
int MPI_Init_thread(int* argc, char*** argv, int required, int* provided);
int MPI_Initialized(int* flag);
int MPI_Finalize(void);
int MPI_Finalized(int* flag);
int MPI_Abort(MPI_Comm comm, int errorcode);
int MPI_Get_version(int* version, int* subversion);
int MPI_Get_processor_name(char* name, int* resultlen);
double MPI_Wtime(void);
double MPI_Wtick(void);
int MPI_Comm_rank(MPI_Comm comm, int* rank);
int MPI_Comm_size(MPI_Comm comm, int* size);
int MPI_Type_size(MPI_Datatype datatype, int* size);

/* Point to point */
int MPI_Send(const void* buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm);
int MPI_Ssend(const void* buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm);
int MPI_Recv(void* buf, int count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm,
             MPI_Status* status);
int MPI_Isend(const void* buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
              MPI_Request* request);
int MPI_Issend(const void* buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
               MPI_Request* request);
int MPI_Irecv(void* buf, int count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm,
              MPI_Request* request);
int MPI_Sendrecv(const void* sendbuf, int sendcount, MPI_Datatype sendtype, int dest, int sendtag,
                 void* recvbuf, int recvcount, MPI_Datatype recvtype, int source, int recvtag,
                 MPI_Comm comm, MPI_Status* status);
int MPI_Probe(int source, int tag, MPI_Comm comm, MPI_Status* status);
int MPI_Iprobe(int source, int tag, MPI_Comm comm, int* flag, MPI_Status* status);
int MPI_Get_count(const MPI_Status* status, MPI_Datatype datatype, int* count);

/* Completion */
int MPI_Wait(MPI_Request* request, MPI_Status* status);
int MPI_Waitall(int count, MPI_Request* requests, MPI_Status* statuses);
int MPI_Waitany(int count, MPI_Request* requests, int* index, MPI_Status* status);
int MPI_Waitsome(int incount, MPI_Request* requests, int* outcount, int* indices,
                 MPI_Status* statuses);
int MPI_Test(MPI_Request* request, int* flag, MPI_Status* status);
int MPI_Testall(int count, MPI_Request* requests, int* flag, MPI_Status* statuses);
int MPI_Testany(int count, MPI_Request* requests, int* index, int* flag, MPI_Status* status);
int MPI_Testsome(int incount, MPI_Request* requests, int* outcount, int* indices,
                 MPI_Status* statuses);
int MPI_Request_free(MPI_Request* request);

/* Collectives */
int MPI_Barrier(MPI_Comm comm);
int MPI_Bcast(void* buffer, int count, MPI_Datatype datatype, int root, MPI_Comm comm);
int MPI_Reduce(const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
               int root, MPI_Comm comm);
int MPI_Allreduce(const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
                  MPI_Comm comm);
int MPI_Gather(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
               int recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm);
int MPI_Gatherv(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                const int* recvcounts, const int* displs, MPI_Datatype recvtype, int root,
                MPI_Comm comm);
int MPI_Scatter(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                int recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm);
int MPI_Scatterv(const void* sendbuf, const int* sendcounts, const int* displs,
                 MPI_Datatype sendtype, void* recvbuf, int recvcount, MPI_Datatype recvtype,
                 int root, MPI_Comm comm);
int MPI_Allgather(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                  int recvcount, MPI_Datatype recvtype, MPI_Comm comm);
int MPI_Allgatherv(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                   const int* recvcounts, const int* displs, MPI_Datatype recvtype, MPI_Comm comm);
int MPI_Alltoall(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                 int recvcount, MPI_Datatype recvtype, MPI_Comm comm);
int MPI_Alltoallv(const void* sendbuf, const int* sendcounts, const int* sdispls,
                  MPI_Datatype sendtype, void* recvbuf, const int* recvcounts, const int* rdispls,
                  MPI_Datatype recvtype, MPI_Comm comm);

#ifdef __cplusplus
}
#endif

#endif
