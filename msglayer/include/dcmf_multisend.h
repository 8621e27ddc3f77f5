/* DCMF's calls that send to many ranks at once. docs/dcmf.md has the rules. */
#ifndef TOROID_DCMF_MULTISEND_H
#define TOROID_DCMF_MULTISEND_H

#include "dcmf.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Multicast: one buffer to many ranks */

typedef enum {
  DCMF_MEMFIFO_DMA_MSEND_PROTOCOL,
  DCMF_DPUT_DMA_MSEND_PROTOCOL,
  DCMF_MEMFIFO_MCAST_RECORD_REPLAY_PROTOCOL
} DCMF_Multicast_Protocol;

/* A line broadcast goes in its direction as far as the rank that it names, and the hardware leaves
 * a copy with the rank on the same core of each node on the way. */
typedef enum {
  DCMF_PT_TO_PT_SEND = 0,
  DCMF_LINE_BCAST_XP = 0x20,
  DCMF_LINE_BCAST_XM = 0x10,
  DCMF_LINE_BCAST_YP = 0x08,
  DCMF_LINE_BCAST_YM = 0x04,
  DCMF_LINE_BCAST_ZP = 0x02,
  DCMF_LINE_BCAST_ZM = 0x01
} DCMF_Opcode_t;

typedef DCMF_Request_t* (*DCMF_RecvMulticast)(const DCQuad* info, unsigned count, unsigned peer,
                                              unsigned sndlen, unsigned conn_id, void* clientdata,
                                              unsigned* rcvlen, char** rcvbuf, unsigned* pipewidth,
                                              DCMF_Callback_t* cb_done);

typedef struct DCMF_Multicast_Configuration_t {
  DCMF_Multicast_Protocol protocol;
  DCMF_RecvMulticast cb_recv;
  void* clientdata;
  void** connectionlist;
  unsigned nconnections;
  unsigned max_persist_ids;
  unsigned max_msgs;
} DCMF_Multicast_Configuration_t;

typedef struct DCMF_Multicast_t {
  DCMF_Protocol_t* registration;
  DCMF_Request_t* request;
  DCMF_Callback_t cb_done;
  DCMF_Consistency consistency;
  unsigned connection_id;
  unsigned bytes;
  const char* src;
  unsigned nranks;
  unsigned* ranks;
  DCMF_Opcode_t* opcodes;
  const DCQuad* msginfo;
  unsigned count;
  DCMF_Op op;
  DCMF_Dt dt;
  unsigned flags;
  unsigned persist_id;
} DCMF_Multicast_t;

/* For the direct-put protocol, which is not provided. Programs declare one even so. */
typedef struct DCMF_MulticastRecv_t {
  DCMF_Protocol_t* registration;
  DCMF_Request_t* request;
  DCMF_Callback_t cb_done;
  unsigned connection_id;
  unsigned bytes;
  char* dst;
  unsigned pwidth;
  DCMF_Op op;
  DCMF_Dt dt;
} DCMF_MulticastRecv_t;

DCMF_Result DCMF_Multicast_register(DCMF_Protocol_t* protocol,
                                    DCMF_Multicast_Configuration_t* configuration);
DCMF_Result DCMF_Multicast(DCMF_Multicast_t* arguments);

/* Many to many: a different piece of a buffer to each rank */

typedef enum { DCMF_DEFAULT_M2M_PROTOCOL, DCMF_MEMFIFO_DMA_M2M_PROTOCOL } DCMF_Manytomany_Protocol;

/* Called at the first piece of each round on a connection. The arrays last until `cb_done`. */
typedef DCMF_Request_t* (*DCMF_RecvManytomany)(unsigned conn_id, void* arg, char** rcvbuf,
                                               unsigned** rcvlens, unsigned** rcvdispls,
                                               unsigned** rcvcounters, unsigned* nranks,
                                               unsigned* rank_index, DCMF_Callback_t* cb_done);

typedef struct DCMF_Manytomany_Configuration_t {
  DCMF_Manytomany_Protocol protocol;
  DCMF_RecvManytomany cb_recv;
  void* arg;
  unsigned nconnections;
} DCMF_Manytomany_Configuration_t;

DCMF_Result DCMF_Manytomany_register(DCMF_Protocol_t* protocol,
                                     DCMF_Manytomany_Configuration_t* configuration);

/* The piece for ranks[i] lands in the receiver's slot `slot`, or slot_vector[i] if `use_vector`. */
DCMF_Result DCMF_Manytomany(DCMF_Protocol_t* protocol, DCMF_Request_t* request,
                            DCMF_Callback_t cb_done, DCMF_Consistency consistency, unsigned conn_id,
                            unsigned use_vector, unsigned slot, unsigned* slot_vector,
                            const char* sndbuf, unsigned* sndlens, unsigned* sdispls,
                            unsigned* sndcounters, unsigned* ranks, unsigned* permutation,
                            unsigned nranks);

#ifdef __cplusplus
}
#endif

#endif
