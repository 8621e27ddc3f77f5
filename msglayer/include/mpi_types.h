/* The types and constants of Toroid's MPI. Programs include mpi.h. */
#ifndef TOROID_MPI_TYPES_H
#define TOROID_MPI_TYPES_H

#include <stddef.h>

#define MPI_VERSION 3
#define MPI_SUBVERSION 1

typedef ptrdiff_t MPI_Aint;
__extension__ typedef long long MPI_Offset;
__extension__ typedef long long MPI_Count;
typedef int MPI_Fint;

/* Handles of different kinds have different values, so a swapped argument is caught. */
typedef int MPI_Comm;
typedef int MPI_Datatype;
typedef int MPI_Op;
typedef int MPI_Group;
typedef int MPI_Info;
typedef int MPI_Errhandler;
typedef int MPI_Message;
typedef int MPI_Win;
typedef struct MPI_Request_object* MPI_Request;

typedef struct MPI_Status {
  int MPI_SOURCE;
  int MPI_TAG;
  int MPI_ERROR;
  int toroid_cancelled;
  __extension__ unsigned long long toroid_bytes;
} MPI_Status;

typedef void MPI_User_function(void* invec, void* inoutvec, int* len, MPI_Datatype* datatype);
typedef int MPI_Grequest_query_function(void* extra_state, MPI_Status* status);
typedef int MPI_Grequest_free_function(void* extra_state);
typedef int MPI_Grequest_cancel_function(void* extra_state, int complete);

/* Every kind of handle is an int, so one signature serves each family of callbacks. */
typedef int MPI_Copy_function(int object, int keyval, void* extra_state, void* value_in,
                              void* value_out, int* flag);
typedef int MPI_Delete_function(int object, int keyval, void* value, void* extra_state);
typedef void MPI_Handler_function(int* object, int* errorcode, ...);
typedef MPI_Copy_function MPI_Comm_copy_attr_function;
typedef MPI_Delete_function MPI_Comm_delete_attr_function;
typedef MPI_Copy_function MPI_Type_copy_attr_function;
typedef MPI_Delete_function MPI_Type_delete_attr_function;
typedef MPI_Copy_function MPI_Win_copy_attr_function;
typedef MPI_Delete_function MPI_Win_delete_attr_function;
typedef MPI_Handler_function MPI_Comm_errhandler_function;
typedef MPI_Handler_function MPI_Comm_errhandler_fn;
typedef MPI_Handler_function MPI_Win_errhandler_function;
typedef MPI_Handler_function MPI_Win_errhandler_fn;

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
#define MPI_OFFSET ((MPI_Datatype)0x2d00001b)
#define MPI_COUNT ((MPI_Datatype)0x2d00001c)
#define MPI_C_FLOAT_COMPLEX ((MPI_Datatype)0x2d00001d)
#define MPI_C_DOUBLE_COMPLEX ((MPI_Datatype)0x2d00001e)
#define MPI_C_LONG_DOUBLE_COMPLEX ((MPI_Datatype)0x2d00001f)
#define MPI_PACKED ((MPI_Datatype)0x2d000020)
#define MPI_LB ((MPI_Datatype)0x2d000021)
#define MPI_UB ((MPI_Datatype)0x2d000022)
#define MPI_CXX_BOOL ((MPI_Datatype)0x2d000023)
#define MPI_CXX_FLOAT_COMPLEX ((MPI_Datatype)0x2d000024)
#define MPI_CXX_DOUBLE_COMPLEX ((MPI_Datatype)0x2d000025)
#define MPI_CXX_LONG_DOUBLE_COMPLEX ((MPI_Datatype)0x2d000026)
#define MPI_CHARACTER ((MPI_Datatype)0x2d000027)
#define MPI_LOGICAL ((MPI_Datatype)0x2d000028)
#define MPI_INTEGER ((MPI_Datatype)0x2d000029)
#define MPI_REAL ((MPI_Datatype)0x2d00002a)
#define MPI_DOUBLE_PRECISION ((MPI_Datatype)0x2d00002b)
#define MPI_COMPLEX ((MPI_Datatype)0x2d00002c)
#define MPI_DOUBLE_COMPLEX ((MPI_Datatype)0x2d00002d)
#define MPI_INTEGER1 ((MPI_Datatype)0x2d00002e)
#define MPI_INTEGER2 ((MPI_Datatype)0x2d00002f)
#define MPI_INTEGER4 ((MPI_Datatype)0x2d000030)
#define MPI_INTEGER8 ((MPI_Datatype)0x2d000031)
#define MPI_REAL4 ((MPI_Datatype)0x2d000032)
#define MPI_REAL8 ((MPI_Datatype)0x2d000033)
#define MPI_REAL16 ((MPI_Datatype)0x2d000034)
#define MPI_COMPLEX8 ((MPI_Datatype)0x2d000035)
#define MPI_COMPLEX16 ((MPI_Datatype)0x2d000036)
#define MPI_COMPLEX32 ((MPI_Datatype)0x2d000037)
#define MPI_SHORT_INT ((MPI_Datatype)0x2d000038)
#define MPI_2INT ((MPI_Datatype)0x2d000039)
#define MPI_LONG_INT ((MPI_Datatype)0x2d00003a)
#define MPI_FLOAT_INT ((MPI_Datatype)0x2d00003b)
#define MPI_DOUBLE_INT ((MPI_Datatype)0x2d00003c)
#define MPI_LONG_DOUBLE_INT ((MPI_Datatype)0x2d00003d)
#define MPI_2INTEGER ((MPI_Datatype)0x2d00003e)
#define MPI_2REAL ((MPI_Datatype)0x2d00003f)
#define MPI_2DOUBLE_PRECISION ((MPI_Datatype)0x2d000040)
#define MPI_LONG_LONG_INT MPI_LONG_LONG
#define MPI_C_COMPLEX MPI_C_FLOAT_COMPLEX
#define MPI_INTEGER16 MPI_DATATYPE_NULL /* optional, and not provided */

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
#define MPI_REPLACE ((MPI_Op)0x2e00000d)
#define MPI_NO_OP ((MPI_Op)0x2e00000e)

#define MPI_GROUP_NULL ((MPI_Group)0x2f000000)
#define MPI_GROUP_EMPTY ((MPI_Group)0x2f000001)
#define MPI_INFO_NULL ((MPI_Info)0x30000000)
#define MPI_INFO_ENV ((MPI_Info)0x30000001)
#define MPI_ERRHANDLER_NULL ((MPI_Errhandler)0x31000000)
#define MPI_ERRORS_ARE_FATAL ((MPI_Errhandler)0x31000001)
#define MPI_ERRORS_RETURN ((MPI_Errhandler)0x31000002)
#define MPI_MESSAGE_NULL ((MPI_Message)0x32000000)
#define MPI_MESSAGE_NO_PROC ((MPI_Message)0x32000001)
#define MPI_WIN_NULL ((MPI_Win)0x33000000)
#define MPI_REQUEST_NULL ((MPI_Request)0)

#define MPI_KEYVAL_INVALID 0x34000000
#define MPI_TAG_UB 0x34000001
#define MPI_HOST 0x34000002
#define MPI_IO 0x34000003
#define MPI_WTIME_IS_GLOBAL 0x34000004
#define MPI_APPNUM 0x34000005
#define MPI_UNIVERSE_SIZE 0x34000006
#define MPI_LASTUSEDCODE 0x34000007
#define MPI_WIN_BASE 0x34000008
#define MPI_WIN_SIZE 0x34000009
#define MPI_WIN_DISP_UNIT 0x3400000a
#define MPI_WIN_CREATE_FLAVOR 0x3400000b
#define MPI_WIN_MODEL 0x3400000c

#define MPI_BOTTOM ((void*)0)
#define MPI_IN_PLACE ((void*)1)
#define MPI_STATUS_IGNORE ((MPI_Status*)0)
#define MPI_STATUSES_IGNORE ((MPI_Status*)0)
#define MPI_F_STATUS_IGNORE ((MPI_Fint*)0)
#define MPI_F_STATUSES_IGNORE ((MPI_Fint*)0)
#define MPI_UNWEIGHTED ((int*)4)
#define MPI_WEIGHTS_EMPTY ((int*)8)

#define MPI_ANY_SOURCE (-1)
#define MPI_ANY_TAG (-1)
#define MPI_PROC_NULL (-2)
#define MPI_ROOT (-3)
#define MPI_UNDEFINED (-32766)
#define MPI_DISTRIBUTE_DFLT_DARG (-1)

#define MPI_MAX_PROCESSOR_NAME 128
#define MPI_MAX_OBJECT_NAME 128
#define MPI_MAX_ERROR_STRING 256
#define MPI_MAX_LIBRARY_VERSION_STRING 256
#define MPI_MAX_INFO_KEY 255
#define MPI_MAX_INFO_VAL 1024
#define MPI_BSEND_OVERHEAD 64
#define MPI_F_STATUS_SIZE 6

#define MPI_MODE_NOCHECK 0x400
#define MPI_MODE_NOSTORE 0x800
#define MPI_MODE_NOPUT 0x1000
#define MPI_MODE_NOPRECEDE 0x2000
#define MPI_MODE_NOSUCCEED 0x4000

#define MPI_THREAD_SINGLE 0
#define MPI_THREAD_FUNNELED 1
#define MPI_THREAD_SERIALIZED 2
#define MPI_THREAD_MULTIPLE 3

#define MPI_IDENT 0
#define MPI_CONGRUENT 1
#define MPI_SIMILAR 2
#define MPI_UNEQUAL 3

#define MPI_CART 1
#define MPI_GRAPH 2
#define MPI_DIST_GRAPH 3

#define MPI_COMM_TYPE_SHARED 1

#define MPI_LOCK_SHARED 21
#define MPI_LOCK_EXCLUSIVE 22

#define MPI_WIN_FLAVOR_CREATE 1
#define MPI_WIN_FLAVOR_ALLOCATE 2
#define MPI_WIN_FLAVOR_DYNAMIC 3
#define MPI_WIN_FLAVOR_SHARED 4

#define MPI_WIN_SEPARATE 1
#define MPI_WIN_UNIFIED 2

#define MPI_ORDER_C 31
#define MPI_ORDER_FORTRAN 32

#define MPI_DISTRIBUTE_BLOCK 41
#define MPI_DISTRIBUTE_CYCLIC 42
#define MPI_DISTRIBUTE_NONE 43

#define MPI_TYPECLASS_INTEGER 1
#define MPI_TYPECLASS_REAL 2
#define MPI_TYPECLASS_COMPLEX 3

#define MPI_COMBINER_NAMED 1
#define MPI_COMBINER_DUP 2
#define MPI_COMBINER_CONTIGUOUS 3
#define MPI_COMBINER_VECTOR 4
#define MPI_COMBINER_HVECTOR 5
#define MPI_COMBINER_INDEXED 6
#define MPI_COMBINER_HINDEXED 7
#define MPI_COMBINER_INDEXED_BLOCK 8
#define MPI_COMBINER_HINDEXED_BLOCK 9
#define MPI_COMBINER_STRUCT 10
#define MPI_COMBINER_SUBARRAY 11
#define MPI_COMBINER_DARRAY 12
#define MPI_COMBINER_F90_REAL 13
#define MPI_COMBINER_F90_COMPLEX 14
#define MPI_COMBINER_F90_INTEGER 15
#define MPI_COMBINER_RESIZED 16
#define MPI_COMBINER_HVECTOR_INTEGER 17
#define MPI_COMBINER_HINDEXED_INTEGER 18
#define MPI_COMBINER_STRUCT_INTEGER 19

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
#define MPI_ERR_KEYVAL 20
#define MPI_ERR_NO_MEM 21
#define MPI_ERR_BASE 22
#define MPI_ERR_INFO_KEY 23
#define MPI_ERR_INFO_VALUE 24
#define MPI_ERR_INFO_NOKEY 25
#define MPI_ERR_INFO 26
#define MPI_ERR_WIN 27
#define MPI_ERR_SIZE 28
#define MPI_ERR_DISP 29
#define MPI_ERR_LOCKTYPE 30
#define MPI_ERR_ASSERT 31
#define MPI_ERR_RMA_CONFLICT 32
#define MPI_ERR_RMA_SYNC 33
#define MPI_ERR_RMA_RANGE 34
#define MPI_ERR_RMA_ATTACH 35
#define MPI_ERR_RMA_SHARED 36
#define MPI_ERR_RMA_FLAVOR 37
#define MPI_ERR_UNSUPPORTED_DATAREP 38
#define MPI_ERR_UNSUPPORTED_OPERATION 39
#define MPI_ERR_LASTCODE 40

#define MPI_COMM_NULL_COPY_FN MPI_NULL_COPY_FN
#define MPI_COMM_DUP_FN MPI_DUP_FN
#define MPI_COMM_NULL_DELETE_FN MPI_NULL_DELETE_FN
#define MPI_TYPE_NULL_COPY_FN MPI_NULL_COPY_FN
#define MPI_TYPE_DUP_FN MPI_DUP_FN
#define MPI_TYPE_NULL_DELETE_FN MPI_NULL_DELETE_FN
#define MPI_WIN_NULL_COPY_FN MPI_NULL_COPY_FN
#define MPI_WIN_DUP_FN MPI_DUP_FN
#define MPI_WIN_NULL_DELETE_FN MPI_NULL_DELETE_FN

#define MPI_Comm_c2f(handle) ((MPI_Fint)(handle))
#define MPI_Comm_f2c(handle) ((MPI_Comm)(handle))
#define MPI_Type_c2f(handle) ((MPI_Fint)(handle))
#define MPI_Type_f2c(handle) ((MPI_Datatype)(handle))
#define MPI_Op_c2f(handle) ((MPI_Fint)(handle))
#define MPI_Op_f2c(handle) ((MPI_Op)(handle))
#define MPI_Group_c2f(handle) ((MPI_Fint)(handle))
#define MPI_Group_f2c(handle) ((MPI_Group)(handle))
#define MPI_Info_c2f(handle) ((MPI_Fint)(handle))
#define MPI_Info_f2c(handle) ((MPI_Info)(handle))
#define MPI_Errhandler_c2f(handle) ((MPI_Fint)(handle))
#define MPI_Errhandler_f2c(handle) ((MPI_Errhandler)(handle))
#define MPI_Message_c2f(handle) ((MPI_Fint)(handle))
#define MPI_Message_f2c(handle) ((MPI_Message)(handle))
#define MPI_Win_c2f(handle) ((MPI_Fint)(handle))
#define MPI_Win_f2c(handle) ((MPI_Win)(handle))

#endif
