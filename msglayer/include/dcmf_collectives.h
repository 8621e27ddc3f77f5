/* DCMF's collectives over groups of ranks. Roots and lists hold ranks of the whole job. The members
 * of a geometry start its collectives in the same order, and they finish in that order. A protocol
 * names the algorithm to prefer: if that cannot serve, the quickest that can is used. */
#ifndef TOROID_DCMF_COLLECTIVES_H
#define TOROID_DCMF_COLLECTIVES_H

#include "dcmf.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef DCQuad DCMF_Geometry_t[32];
typedef DCQuad DCMF_CollectiveProtocol_t[DCMF_PROTOCOL_NQUADS];
typedef DCQuad DCMF_CollectiveRequest_t[DCMF_REQUEST_NQUADS];

/* Never called: a message that comes before its geometry exists simply waits. */
typedef DCMF_Geometry_t* (*DCMF_mapIdToGeometry)(int id);

DCMF_Result DCMF_Collective_initialize(void);

/* Every member calls this with the same `id` and list, and it does not wait. No two geometries with
 * a member in common may have the same `id`. The first of `barriers` is the one that DCMF_Barrier
 * uses. */
DCMF_Result DCMF_Geometry_initialize(DCMF_Geometry_t* geometry, unsigned id, const unsigned* ranks,
                                     unsigned nranks, DCMF_CollectiveProtocol_t** barriers,
                                     unsigned nbarriers, DCMF_CollectiveProtocol_t** local_barriers,
                                     unsigned nlocal_barriers,
                                     DCMF_CollectiveRequest_t* barrier_storage, unsigned numcolors,
                                     unsigned is_world);

/* 1 if the protocol suits the geometry, and otherwise 0. */
int DCMF_Geometry_analyze(DCMF_Geometry_t* geometry, DCMF_CollectiveProtocol_t* protocol);

/* Its collectives must have finished. */
DCMF_Result DCMF_Geometry_free(DCMF_Geometry_t* geometry);

typedef enum {
  DCMF_GI_BARRIER_PROTOCOL,
  DCMF_TORUS_BINOMIAL_BARRIER_PROTOCOL,
  DCMF_TORUS_RECTANGLE_BARRIER_PROTOCOL,
  DCMF_TORUS_RECTANGLELOCKBOX_BARRIER_PROTOCOL_SINGLETH,
  DCMF_LOCKBOX_BARRIER_PROTOCOL,
  DCMF_NUM_BARRIER_PROTOCOLS
} DCMF_Barrier_Protocol;

#define DCMF_NUM_LOCAL_BARRIER_PROTOCOLS 2

typedef struct DCMF_Barrier_Configuration_t {
  DCMF_Barrier_Protocol protocol;
  DCMF_mapIdToGeometry cb_geometry;
} DCMF_Barrier_Configuration_t;

DCMF_Result DCMF_Barrier_register(DCMF_CollectiveProtocol_t* protocol,
                                  DCMF_Barrier_Configuration_t* configuration);
DCMF_Result DCMF_Barrier(DCMF_Geometry_t* geometry, DCMF_Callback_t cb_done,
                         DCMF_Consistency consistency);

typedef enum {
  DCMF_TREE_BROADCAST_PROTOCOL,
  DCMF_TREE_DPUT_BROADCAST_PROTOCOL,
  DCMF_TORUS_BINOMIAL_BROADCAST_PROTOCOL,
  DCMF_TORUS_BINOMIAL_BROADCAST_PROTOCOL_SINGLETH,
  DCMF_TORUS_RECTANGLE_BROADCAST_PROTOCOL,
  DCMF_TORUS_RECTANGLE_BROADCAST_PROTOCOL_SINGLETH,
  DCMF_TORUS_RECTANGLE_BROADCAST_PROTOCOL_DPUT_SINGLETH
} DCMF_Broadcast_Protocol;

typedef struct DCMF_Broadcast_Configuration_t {
  DCMF_Broadcast_Protocol protocol;
} DCMF_Broadcast_Configuration_t;

DCMF_Result DCMF_Broadcast_register(DCMF_CollectiveProtocol_t* protocol,
                                    DCMF_Broadcast_Configuration_t* configuration);
DCMF_Result DCMF_Broadcast(DCMF_CollectiveProtocol_t* protocol, DCMF_CollectiveRequest_t* request,
                           DCMF_Callback_t cb_done, DCMF_Consistency consistency,
                           DCMF_Geometry_t* geometry, unsigned root, char* buffer, unsigned bytes);

typedef enum {
  DCMF_TORUS_ASYNCBROADCAST_BINOMIAL_PROTOCOL,
  DCMF_TORUS_ASYNCBROADCAST_RECTANGLE_PROTOCOL
} DCMF_AsyncBroadcast_Protocol;

typedef struct DCMF_AsyncBroadcast_Configuration_t {
  DCMF_AsyncBroadcast_Protocol protocol;
  unsigned isBuffered;
  DCMF_mapIdToGeometry cb_geometry;
} DCMF_AsyncBroadcast_Configuration_t;

DCMF_Result DCMF_AsyncBroadcast_register(DCMF_CollectiveProtocol_t* protocol,
                                         DCMF_AsyncBroadcast_Configuration_t* configuration);
DCMF_Result DCMF_AsyncBroadcast(DCMF_CollectiveProtocol_t* protocol,
                                DCMF_CollectiveRequest_t* request, DCMF_Callback_t cb_done,
                                DCMF_Consistency consistency, DCMF_Geometry_t* geometry,
                                unsigned root, char* buffer, unsigned bytes);

typedef enum {
  DCMF_TREE_ALLREDUCE_PROTOCOL,
  DCMF_TREE_PIPELINED_ALLREDUCE_PROTOCOL,
  DCMF_TREE_DPUT_PIPELINED_ALLREDUCE_PROTOCOL,
  DCMF_TORUS_BINOMIAL_ALLREDUCE_PROTOCOL,
  DCMF_TORUS_SHORT_BINOMIAL_ALLREDUCE_PROTOCOL,
  DCMF_TORUS_ASYNC_BINOMIAL_ALLREDUCE_PROTOCOL,
  DCMF_TORUS_ASYNC_SHORT_BINOMIAL_ALLREDUCE_PROTOCOL,
  DCMF_TORUS_RECTANGLE_ALLREDUCE_PROTOCOL,
  DCMF_TORUS_RECTANGLE_RING_ALLREDUCE_PROTOCOL,
  DCMF_TORUS_ASYNC_RECTANGLE_ALLREDUCE_PROTOCOL,
  DCMF_TORUS_ASYNC_RECTANGLE_RING_ALLREDUCE_PROTOCOL,
  DCMF_TORUS_ASYNC_SHORT_RECTANGLE_ALLREDUCE_PROTOCOL,
  DCMF_TORUS_RRING_DPUT_ALLREDUCE_PROTOCOL_SINGLETH,
  DCMF_NUM_ALLREDUCE_PROTOCOLS
} DCMF_Allreduce_Protocol;

typedef struct DCMF_Allreduce_Configuration_t {
  DCMF_Allreduce_Protocol protocol;
  DCMF_mapIdToGeometry cb_geometry;
  unsigned reuse_storage;
} DCMF_Allreduce_Configuration_t;

DCMF_Result DCMF_Allreduce_register(DCMF_CollectiveProtocol_t* protocol,
                                    DCMF_Allreduce_Configuration_t* configuration);
DCMF_Result DCMF_Allreduce(DCMF_CollectiveProtocol_t* protocol, DCMF_CollectiveRequest_t* request,
                           DCMF_Callback_t cb_done, DCMF_Consistency consistency,
                           DCMF_Geometry_t* geometry, const char* send, char* recv, unsigned count,
                           DCMF_Dt dt, DCMF_Op op);

typedef enum {
  DCMF_TREE_REDUCE_PROTOCOL,
  DCMF_TORUS_BINOMIAL_REDUCE_PROTOCOL,
  DCMF_TORUS_RECTANGLE_REDUCE_PROTOCOL,
  DCMF_TORUS_RECTANGLE_RING_REDUCE_PROTOCOL
} DCMF_Reduce_Protocol;

typedef struct DCMF_Reduce_Configuration_t {
  DCMF_Reduce_Protocol protocol;
  DCMF_mapIdToGeometry cb_geometry;
  unsigned reuse_storage;
} DCMF_Reduce_Configuration_t;

DCMF_Result DCMF_Reduce_register(DCMF_CollectiveProtocol_t* protocol,
                                 DCMF_Reduce_Configuration_t* configuration);
DCMF_Result DCMF_Reduce(DCMF_CollectiveProtocol_t* protocol, DCMF_CollectiveRequest_t* request,
                        DCMF_Callback_t cb_done, DCMF_Consistency consistency,
                        DCMF_Geometry_t* geometry, unsigned root, const char* send, char* recv,
                        unsigned count, DCMF_Dt dt, DCMF_Op op);

typedef enum { DCMF_TORUS_ALLTOALLV_PROTOCOL } DCMF_Alltoallv_Protocol;

typedef struct DCMF_Alltoallv_Configuration_t {
  DCMF_Alltoallv_Protocol protocol;
} DCMF_Alltoallv_Configuration_t;

DCMF_Result DCMF_Alltoallv_register(DCMF_CollectiveProtocol_t* protocol,
                                    DCMF_Alltoallv_Configuration_t* configuration);

/* Lengths and displacements are in bytes, in the order of the geometry's list. The counters are
 * unused. */
DCMF_Result DCMF_Alltoallv(DCMF_CollectiveProtocol_t* protocol, DCMF_CollectiveRequest_t* request,
                           DCMF_Callback_t cb_done, DCMF_Consistency consistency,
                           DCMF_Geometry_t* geometry, const char* sndbuf, const unsigned* sndlens,
                           const unsigned* sdispls, char* rcvbuf, const unsigned* rcvlens,
                           const unsigned* rdispls, unsigned* sndcounters, unsigned* rcvcounters);

#ifdef __cplusplus
}
#endif

#endif
