/* The Deep Computing Messaging Framework's interface, version 0.3.0. docs/dcmf.md has the rules. */
#ifndef TOROID_DCMF_H
#define TOROID_DCMF_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define DCMF_VERSION_RELEASE 0
#define DCMF_VERSION_MAJOR 3
#define DCMF_VERSION_MINOR 0

#define DCMF_MAX_DIMS 4
#define DCMF_HARDWARE_NUM_DIMS 4
#define DCMF_HARDWARE_MAX_PROCESSOR_NAME 128

#define DCMF_CHANNEL_ALL ((unsigned)-1)
#define DCMF_PROTOCOL_HAS_NO_CHANNELS ((unsigned)-2)
#define DCMF_PROTOCOL_NULL NULL
#define DCMF_MESSAGER_USE_CHANNEL

/* Storage that the caller provides */

typedef struct __attribute__((aligned(16))) DCQuad {
  uint32_t w0, w1, w2, w3;
} DCQuad;

#define DCQuad_sizeof(type) ((sizeof(type) + sizeof(DCQuad) - 1) / sizeof(DCQuad))

#define DCMF_PROTOCOL_NQUADS 32
#define DCMF_REQUEST_NQUADS 32
#define DCMF_CONTROL_NQUADS 1
#define DCMF_MEMREGION_NQUADS 1

typedef DCQuad DCMF_Protocol_t[DCMF_PROTOCOL_NQUADS];
typedef DCQuad DCMF_Request_t[DCMF_REQUEST_NQUADS];
typedef DCQuad DCMF_Control_t[DCMF_CONTROL_NQUADS];
typedef DCQuad DCMF_Memregion_t[DCMF_MEMREGION_NQUADS];

/* Enumerations */

typedef enum {
  DCMF_NERROR = -1,
  DCMF_SUCCESS,
  DCMF_ERROR,
  DCMF_INVAL,
  DCMF_UNIMPL,
  DCMF_EAGAIN,
  DCMF_SHUTDOWN,
  DCMF_CHECK_ERRNO,
  DCMF_OTHER
} DCMF_Result;

typedef enum {
  DCMF_MATCH_CONSISTENCY,
  DCMF_RELAXED_CONSISTENCY,
  DCMF_SEQUENTIAL_CONSISTENCY,
  DCMF_WEAK_CONSISTENCY
} DCMF_Consistency;

typedef enum {
  DCMF_DEFAULT_NETWORK,
  DCMF_TORUS_NETWORK,
  DCMF_SOCKET_NETWORK,
  DCMF_SHMEM_NETWORK,
  DCMF_NETWORK_COUNT
} DCMF_Network;

typedef enum {
  DCMF_DEVICE_GI = 1,
  DCMF_DEVICE_TREE = 2,
  DCMF_DEVICE_TORUS = 4,
  DCMF_DEVICE_DMA = 8,
  DCMF_DEVICE_IPC = 16
} DCMF_Device;

typedef enum {
  DCMF_THREAD_SINGLE,
  DCMF_THREAD_FUNNELED,
  DCMF_THREAD_SERIALIZED,
  DCMF_THREAD_MULTIPLE
} DCMF_Thread;

typedef enum { DCMF_INTERRUPTS_OFF, DCMF_INTERRUPTS_ON } DCMF_Interrupts;

typedef enum {
  DCMF_UNDEFINED_OP,
  DCMF_NOOP,
  DCMF_MAX,
  DCMF_MIN,
  DCMF_SUM,
  DCMF_PROD,
  DCMF_LAND,
  DCMF_LOR,
  DCMF_LXOR,
  DCMF_BAND,
  DCMF_BOR,
  DCMF_BXOR,
  DCMF_MAXLOC,
  DCMF_MINLOC,
  DCMF_USERDEFINED_OP,
  DCMF_OP_COUNT
} DCMF_Op;

typedef enum {
  DCMF_UNDEFINED_DT,
  DCMF_SIGNED_CHAR,
  DCMF_UNSIGNED_CHAR,
  DCMF_SIGNED_SHORT,
  DCMF_UNSIGNED_SHORT,
  DCMF_SIGNED_INT,
  DCMF_UNSIGNED_INT,
  DCMF_SIGNED_LONG_LONG,
  DCMF_UNSIGNED_LONG_LONG,
  DCMF_FLOAT,
  DCMF_DOUBLE,
  DCMF_LONG_DOUBLE,
  DCMF_LOGICAL,
  DCMF_SINGLE_COMPLEX,
  DCMF_DOUBLE_COMPLEX,
  DCMF_LOC_2INT,
  DCMF_LOC_SHORT_INT,
  DCMF_LOC_FLOAT_INT,
  DCMF_LOC_DOUBLE_INT,
  DCMF_LOC_2FLOAT,
  DCMF_LOC_2DOUBLE,
  DCMF_USERDEFINED_DT,
  DCMF_DT_COUNT
} DCMF_Dt;

typedef enum {
  DCMF_DEFAULT_SEND_PROTOCOL,
  DCMF_EAGER_SEND_PROTOCOL,
  DCMF_RZV_SEND_PROTOCOL,
  DCMF_USER0_SEND_PROTOCOL,
  DCMF_USER1_SEND_PROTOCOL,
  DCMF_USER2_SEND_PROTOCOL,
  DCMF_USER3_SEND_PROTOCOL,
  DCMF_SEND_PROTOCOL_COUNT
} DCMF_Send_Protocol;

typedef enum {
  DCMF_DEFAULT_CONTROL_PROTOCOL,
  DCMF_OVERSEND_CONTROL_PROTOCOL,
  DCMF_USER0_CONTROL_PROTOCOL,
  DCMF_USER1_CONTROL_PROTOCOL,
  DCMF_USER2_CONTROL_PROTOCOL,
  DCMF_USER3_CONTROL_PROTOCOL,
  DCMF_CONTROL_PROTOCOL_COUNT
} DCMF_Control_Protocol;

typedef enum {
  DCMF_DEFAULT_PUT_PROTOCOL,
  DCMF_OVERSEND_PUT_PROTOCOL,
  DCMF_USER0_PUT_PROTOCOL,
  DCMF_USER1_PUT_PROTOCOL,
  DCMF_USER2_PUT_PROTOCOL,
  DCMF_USER3_PUT_PROTOCOL,
  DCMF_PUT_PROTOCOL_COUNT
} DCMF_Put_Protocol;

typedef enum {
  DCMF_DEFAULT_GET_PROTOCOL,
  DCMF_OVERSEND_GET_PROTOCOL,
  DCMF_USER0_GET_PROTOCOL,
  DCMF_USER1_GET_PROTOCOL,
  DCMF_USER2_GET_PROTOCOL,
  DCMF_USER3_GET_PROTOCOL,
  DCMF_GET_PROTOCOL_COUNT
} DCMF_Get_Protocol;

/* Callbacks. They run inside DCMF_Messager_advance, an MPI call or an interrupt. */

typedef struct DCMF_Error_t {
  DCMF_Result result;
} DCMF_Error_t;

typedef void (*DCMF_Callback)(void* clientdata, DCMF_Error_t* error);

typedef struct DCMF_Callback_t {
  DCMF_Callback function; /* may be NULL */
  void* clientdata;
} DCMF_Callback_t;

/* `msginfo` and `src` last only until the callback returns. */
typedef void (*DCMF_RecvSendShort)(void* clientdata, const DCQuad* msginfo, unsigned count,
                                   size_t peer, const char* src, size_t bytes);

/* Says where the message goes, and returns storage that stays in place until `cb_done`. */
typedef DCMF_Request_t* (*DCMF_RecvSend)(void* clientdata, const DCQuad* msginfo, unsigned count,
                                         size_t peer, size_t sndlen, size_t* rcvlen, char** rcvbuf,
                                         DCMF_Callback_t* cb_done);

typedef void (*DCMF_RecvControl)(void* clientdata, const DCMF_Control_t* info, size_t peer);

/* The messager */

typedef struct DCMF_Configure_t {
  DCMF_Thread thread_level;
  DCMF_Interrupts interrupts;
} DCMF_Configure_t;

typedef struct DCMF_Messager_advance_options {
  unsigned channel;
} DCMF_Messager_advance_options;

typedef struct DCMF_NetworkCoord_t {
  DCMF_Network network;
  __extension__ union {
    struct {
      size_t x, y, z, t;
    } torus;
    struct {
      size_t coords[DCMF_MAX_DIMS];
    } n_torus;
    struct {
      int recv_fd, send_fd;
    } socket;
    struct {
      size_t rank, peer;
    } shmem;
  };
} DCMF_NetworkCoord_t;

typedef struct DCMF_Hardware_t {
  uint32_t lrank, lsize, prank, psize;
  __extension__ union {
    uint32_t Size[DCMF_HARDWARE_NUM_DIMS];
    __extension__ struct { uint32_t tSize, zSize, ySize, xSize; };
  };
  __extension__ union {
    uint32_t Coord[DCMF_HARDWARE_NUM_DIMS];
    __extension__ struct { uint32_t tCoord, zCoord, yCoord, xCoord; };
  };
  __extension__ union {
    uint32_t Torus[DCMF_HARDWARE_NUM_DIMS];
    __extension__ struct { uint32_t tTorus, zTorus, yTorus, xTorus; };
  };
  uint32_t rankInPset, sizeOfPset, idOfPset;
  uint32_t clockMHz;
  uint32_t memSize; /* MiB */
  char name[DCMF_HARDWARE_MAX_PROCESSOR_NAME];
} DCMF_Hardware_t;

/* Each returns 1 the first time, and 0 after that. */
unsigned DCMF_Messager_initialize(void);
unsigned DCMF_Messager_finalize(void);

/* Returns how many things happened. Programs call it both with no argument and with a 0. */
unsigned DCMF_Messager_advance(void);
#define DCMF_Messager_advance(...) DCMF_Messager_advance()
unsigned DCMF_Messager_advance_expert(DCMF_Messager_advance_options options);

DCMF_Result DCMF_Messager_configure(DCMF_Configure_t* want, DCMF_Configure_t* got);

size_t DCMF_Messager_rank(void);
size_t DCMF_Messager_size(void);
DCMF_Result DCMF_Messager_rank2network(size_t rank, DCMF_Network network, DCMF_NetworkCoord_t* out);
DCMF_Result DCMF_Messager_network2rank(const DCMF_NetworkCoord_t* coordinates, size_t* rank,
                                       DCMF_Network* out);
DCMF_Result DCMF_Hardware(DCMF_Hardware_t* out);

double DCMF_Timer(void);
double DCMF_Tick(void);
unsigned long long DCMF_Timebase(void);

/* These nest, and keep interrupts out. There is one lock, whatever its number. */
void DCMF_CriticalSection_enter(uint32_t lock);
void DCMF_CriticalSection_exit(uint32_t lock);
void DCMF_CriticalSection_cycle(uint32_t lock);

/* A rank is one thread with one channel, number 0, which it always holds. */
int DCMF_Messager_use_channel(unsigned channel);
DCMF_Result DCMF_Channel_info(DCMF_Protocol_t* protocol, unsigned* base, unsigned* count,
                              unsigned* current);
DCMF_Result DCMF_Channel_acquire(unsigned channel);
DCMF_Result DCMF_Channel_release(void);
unsigned DCMF_Channel_current(void);

/* Send and Control. Every rank registers the same protocols in the same order, and keeps them. */

typedef struct DCMF_Send_Configuration_t {
  DCMF_Send_Protocol protocol;
  DCMF_Network network;
  DCMF_RecvSendShort cb_recv_short;
  void* cb_recv_short_clientdata;
  DCMF_RecvSend cb_recv;
  void* cb_recv_clientdata;
} DCMF_Send_Configuration_t;

typedef struct DCMF_Control_Configuration_t {
  DCMF_Control_Protocol protocol;
  DCMF_Network network;
  DCMF_RecvControl cb_recv;
  void* cb_recv_clientdata;
} DCMF_Control_Configuration_t;

DCMF_Result DCMF_Send_register(DCMF_Protocol_t* protocol, DCMF_Send_Configuration_t* configuration);
DCMF_Result DCMF_Send(DCMF_Protocol_t* protocol, DCMF_Request_t* request, DCMF_Callback_t cb_done,
                      DCMF_Consistency consistency, size_t rank, size_t bytes, const char* src,
                      const DCQuad* msginfo, unsigned count);

DCMF_Result DCMF_Control_register(DCMF_Protocol_t* protocol,
                                  DCMF_Control_Configuration_t* configuration);
DCMF_Result DCMF_Control(DCMF_Protocol_t* protocol, DCMF_Consistency consistency, size_t rank,
                         DCMF_Control_t* info);

/* Memory regions, Put and Get */

typedef struct DCMF_Put_Configuration_t {
  DCMF_Put_Protocol protocol;
  DCMF_Network network;
} DCMF_Put_Configuration_t;

typedef struct DCMF_Get_Configuration_t {
  DCMF_Get_Protocol protocol;
  DCMF_Network network;
} DCMF_Get_Configuration_t;

DCMF_Result DCMF_Memregion_create(DCMF_Memregion_t* memregion, size_t* bytes_out, size_t bytes_in,
                                  void* base, uint64_t options);
DCMF_Result DCMF_Memregion_destroy(DCMF_Memregion_t* memregion);
DCMF_Result DCMF_Memregion_query(DCMF_Memregion_t* memregion, size_t* bytes, void** base);

/* `cb_done` comes when the source may be reused, and then `cb_ack` when the data have arrived. */
DCMF_Result DCMF_Put_register(DCMF_Protocol_t* protocol, DCMF_Put_Configuration_t* configuration);
DCMF_Result DCMF_Put(DCMF_Protocol_t* protocol, DCMF_Request_t* request, DCMF_Callback_t cb_done,
                     DCMF_Consistency consistency, size_t rank, size_t bytes, DCMF_Memregion_t* src,
                     DCMF_Memregion_t* dst, size_t src_offset, size_t dst_offset,
                     DCMF_Callback_t cb_ack);

DCMF_Result DCMF_Get_register(DCMF_Protocol_t* protocol, DCMF_Get_Configuration_t* configuration);
DCMF_Result DCMF_Get(DCMF_Protocol_t* protocol, DCMF_Request_t* request, DCMF_Callback_t cb_done,
                     DCMF_Consistency consistency, size_t rank, size_t bytes, DCMF_Memregion_t* src,
                     DCMF_Memregion_t* dst, size_t src_offset, size_t dst_offset);

/* Repeats a finished operation with the same arguments and callbacks. */
DCMF_Result DCMF_Restart(DCMF_Request_t* request);

#ifdef __cplusplus
}
#endif

#endif
