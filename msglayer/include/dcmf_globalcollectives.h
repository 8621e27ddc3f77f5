/* DCMF's collectives over the whole job. They finish in the order in which they were started. */
#ifndef TOROID_DCMF_GLOBALCOLLECTIVES_H
#define TOROID_DCMF_GLOBALCOLLECTIVES_H

#include "dcmf.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
  DCMF_DEFAULT_GLOBALBARRIER_PROTOCOL,
  DCMF_GI_GLOBALBARRIER_PROTOCOL
} DCMF_GlobalBarrier_Protocol;

typedef struct DCMF_GlobalBarrier_Configuration_t {
  DCMF_GlobalBarrier_Protocol protocol;
} DCMF_GlobalBarrier_Configuration_t;

DCMF_Result DCMF_GlobalBarrier_register(DCMF_Protocol_t* protocol,
                                        DCMF_GlobalBarrier_Configuration_t* configuration);
DCMF_Result DCMF_GlobalBarrier(DCMF_Protocol_t* protocol, DCMF_Request_t* request,
                               DCMF_Callback_t cb_done);

typedef enum {
  DCMF_DEFAULT_GLOBALBCAST_PROTOCOL,
  DCMF_TREE_GLOBALBCAST_PROTOCOL,
  DCMF_INTRANODE_GLOBALBCAST_PROTOCOL
} DCMF_GlobalBcast_Protocol;

typedef struct DCMF_GlobalBcast_Configuration_t {
  DCMF_GlobalBcast_Protocol protocol;
} DCMF_GlobalBcast_Configuration_t;

DCMF_Result DCMF_GlobalBcast_register(DCMF_Protocol_t* protocol,
                                      DCMF_GlobalBcast_Configuration_t* configuration);
DCMF_Result DCMF_GlobalBcast(DCMF_Protocol_t* protocol, DCMF_Request_t* request,
                             DCMF_Callback_t cb_done, DCMF_Consistency consistency, size_t root,
                             char* buffer, size_t bytes);

typedef enum {
  DCMF_DEFAULT_GLOBALALLREDUCE_PROTOCOL,
  DCMF_TREE_GLOBALALLREDUCE_PROTOCOL
} DCMF_GlobalAllreduce_Protocol;

typedef struct DCMF_GlobalAllreduce_Configuration_t {
  DCMF_GlobalAllreduce_Protocol protocol;
} DCMF_GlobalAllreduce_Configuration_t;

DCMF_Result DCMF_GlobalAllreduce_register(DCMF_Protocol_t* protocol,
                                          DCMF_GlobalAllreduce_Configuration_t* configuration);

/* A root of -1 gives every rank the result. */
DCMF_Result DCMF_GlobalAllreduce(DCMF_Protocol_t* protocol, DCMF_Request_t* request,
                                 DCMF_Callback_t cb_done, DCMF_Consistency consistency, int root,
                                 const char* send, char* recv, unsigned count, DCMF_Dt dt,
                                 DCMF_Op op);

#ifdef __cplusplus
}
#endif

#endif
