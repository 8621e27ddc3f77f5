/* Times messages through DCMF or MPI. It prints a line for each size: the size, and the simulated
 * microseconds that one message takes.
 *
 * Usage: point_to_point latency|fresh|stream|fan_out|fan_in dcmf|dcmf_info|mpi SIZE...
 *
 *   latency   half a ping-pong between ranks 0 and 1
 *   fresh     the same, with no buffer ever used twice
 *   stream    from rank 0 to rank 1, in windows of 64
 *   fan_out   from rank 0 to its six neighbours at once; fan_in is the reverse
 *
 * dcmf_info is dcmf with one quad of msginfo.
 */
#include <dcmf.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { window = 64, neighbour_count = 6 };

static int rank;

/* The DCMF side: a count of sends and of arrivals, and where the next arrival goes. */

static DCMF_Protocol_t protocol;
static DCMF_Request_t sends[window], receives[2 * window];
static unsigned unsent, arrived, placed, info_quads;
static DCQuad sent_info;
static char* landing;
static size_t landing_step;

static void on_sent(void* unused, DCMF_Error_t* error) {
  (void)unused, (void)error;
  --unsent;
}

static void on_arrived(void* unused, DCMF_Error_t* error) {
  (void)unused, (void)error;
  ++arrived;
}

static void on_short(void* unused, const DCQuad* info, unsigned quads, size_t peer,
                     const char* data, size_t bytes) {
  (void)unused, (void)info, (void)quads, (void)peer;
  memcpy(landing, data, bytes);
  landing += landing_step;
  ++arrived;
}

static DCMF_Request_t* on_long(void* unused, const DCQuad* info, unsigned quads, size_t peer,
                               size_t bytes, size_t* capacity, char** buffer,
                               DCMF_Callback_t* done) {
  (void)unused, (void)info, (void)quads, (void)peer;
  *capacity = bytes;
  *buffer = landing;
  landing += landing_step;
  *done = (DCMF_Callback_t){on_arrived, NULL};
  return &receives[placed++ % (2 * window)];
}

static inline void dcmf_send(int slot, int to, const char* data, int bytes) {
  ++unsent;
  DCMF_Send(&protocol, &sends[slot], (DCMF_Callback_t){on_sent, NULL}, DCMF_MATCH_CONSISTENCY,
            (size_t)to, (size_t)bytes, data, &sent_info, info_quads);
}

static inline void dcmf_wait(unsigned arrivals) {
  while (unsent != 0 || arrived < arrivals) {
    DCMF_Messager_advance();
  }
  arrived -= arrivals;
}

/* Each of these does `rounds` rounds. Buffers move on by `step` bytes each time. */

static void ping_pong(int use_mpi, int rounds, char* out, char* in, int bytes, size_t step) {
  const int other = 1 - rank;
  if (use_mpi) {
    for (int round = 0; round < rounds; ++round, out += step, in += step) {
      if (rank == 0) {
        MPI_Send(out, bytes, MPI_BYTE, other, 0, MPI_COMM_WORLD);
        MPI_Recv(in, bytes, MPI_BYTE, other, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      } else {
        MPI_Recv(in, bytes, MPI_BYTE, other, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Send(out, bytes, MPI_BYTE, other, 0, MPI_COMM_WORLD);
      }
    }
    return;
  }
  for (int round = 0; round < rounds; ++round, out += step) {
    if (rank == 0) {
      dcmf_send(0, other, out, bytes);
      dcmf_wait(1);
    } else {
      dcmf_wait(1);
      dcmf_send(0, other, out, bytes);
    }
  }
  dcmf_wait(0);
}

/* Sends `count` messages to each of `peers`, or receives as many, then answers with an empty one.
 */
static void burst(int use_mpi, int sending, const int* peers, int peer_count, int count,
                  char* buffer, int bytes) {
  MPI_Request requests[window];
  int posted = 0;
  for (int index = 0; index < peer_count; ++index) {
    const int peer = peers[index];
    const int end = posted + count;
    if (use_mpi && sending) {
      for (; posted < end; ++posted) {
        MPI_Isend(buffer, bytes, MPI_BYTE, peer, 0, MPI_COMM_WORLD, &requests[posted]);
      }
    } else if (use_mpi) {
      for (; posted < end; ++posted) {
        MPI_Irecv(buffer, bytes, MPI_BYTE, peer, 0, MPI_COMM_WORLD, &requests[posted]);
      }
    } else if (sending) {
      for (; posted < end; ++posted) {
        dcmf_send(posted, peer, buffer, bytes);
      }
    }
  }
  if (use_mpi) {
    MPI_Waitall(posted, requests, MPI_STATUSES_IGNORE);
  } else {
    dcmf_wait(sending ? 0 : (unsigned)(count * peer_count));
  }
  for (int index = 0; index < peer_count; ++index) {
    if (sending) {
      MPI_Recv(NULL, 0, MPI_BYTE, peers[index], 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    } else {
      MPI_Send(NULL, 0, MPI_BYTE, peers[index], 1, MPI_COMM_WORLD);
    }
  }
}

static void find_neighbours(int* neighbours) {
  DCMF_Hardware_t hardware;
  DCMF_Hardware(&hardware);
  for (int way = 0; way < neighbour_count; ++way) {
    const size_t size = hardware.Size[3 - way / 2];
    DCMF_NetworkCoord_t place = {.network = DCMF_TORUS_NETWORK};
    size_t found = 0;
    place.n_torus.coords[way / 2] = way % 2 == 0 ? 1 : size - 1;
    if (size < 3 || DCMF_Messager_network2rank(&place, &found, NULL) != DCMF_SUCCESS) {
      fprintf(stderr, "six neighbours need a full machine of 3x3x3 or more\n");
      MPI_Abort(MPI_COMM_WORLD, 2);
    }
    neighbours[way] = (int)found;
  }
}

static double time_ping_pong(int use_mpi, int bytes, int fresh) {
  /* Enough to warm up that a cache of registered buffers has made up its mind. */
  const int rounds = bytes > 65536 ? 2 : 100;
  /* Buffers are aligned alike at every size, since that sets the cost of a copy. */
  const size_t room = ((size_t)bytes / 64 + 1) * 64;
  const size_t step = fresh ? room : 0;
  const size_t half = room + 2 * (size_t)rounds * step;
  char* const memory = calloc(2, half);
  landing = memory + half;
  landing_step = step;
  MPI_Barrier(MPI_COMM_WORLD);
  double start = 0;
  for (size_t pass = 0; pass < 2 && rank < 2; ++pass) {
    const size_t offset = pass * (size_t)rounds * step;
    start = MPI_Wtime();
    ping_pong(use_mpi, rounds, memory + offset, memory + half + offset, bytes, step);
  }
  const double each = (MPI_Wtime() - start) / (2 * rounds);
  MPI_Barrier(MPI_COMM_WORLD);
  free(memory);
  return each;
}

static double time_bursts(int use_mpi, int bytes, const int* peers, int peer_count, int outward) {
  const int zero = 0;
  const int count = (bytes > 65536 ? 2 * neighbour_count : window) / peer_count;
  const int rounds = bytes > 4096 ? 1 : 8;
  int is_peer = 0;
  for (int index = 0; index < peer_count; ++index) {
    is_peer |= peers[index] == rank;
  }
  char* const buffer = calloc(1, (size_t)bytes + 1);
  landing = buffer;
  landing_step = 0;
  MPI_Barrier(MPI_COMM_WORLD);
  double start = 0;
  for (int round = -1; round < rounds; ++round) {
    start = round == 0 ? MPI_Wtime() : start;
    if (rank == 0) {
      burst(use_mpi, outward, peers, peer_count, count, buffer, bytes);
    } else if (is_peer) {
      burst(use_mpi, !outward, &zero, 1, count, buffer, bytes);
    }
  }
  const double each = (MPI_Wtime() - start) / (rounds * count * peer_count);
  MPI_Barrier(MPI_COMM_WORLD);
  free(buffer);
  return each;
}

/* Negative if there is no such test. */
static double seconds_each(const char* test, int use_mpi, int bytes) {
  int peers[neighbour_count] = {1};
  if (strcmp(test, "latency") == 0 || strcmp(test, "fresh") == 0) {
    return time_ping_pong(use_mpi, bytes, strcmp(test, "fresh") == 0);
  }
  if (strcmp(test, "stream") == 0) {
    return time_bursts(use_mpi, bytes, peers, 1, 1);
  }
  if (strcmp(test, "fan_out") == 0 || strcmp(test, "fan_in") == 0) {
    find_neighbours(peers);
    return time_bursts(use_mpi, bytes, peers, neighbour_count, strcmp(test, "fan_out") == 0);
  }
  return -1;
}

int main(int argc, char** argv) {
  DCMF_Send_Configuration_t configuration = {
      DCMF_DEFAULT_SEND_PROTOCOL, DCMF_DEFAULT_NETWORK, on_short, NULL, on_long, NULL};
  int ranks = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  DCMF_Send_register(&protocol, &configuration);

  info_quads = argc > 3 && strcmp(argv[2], "dcmf_info") == 0;
  int understood = ranks > 1 && argc > 3 &&
                   (strcmp(argv[2], "mpi") == 0 || strcmp(argv[2], "dcmf") == 0 || info_quads != 0);
  for (int index = 3; understood && index < argc; ++index) {
    const int bytes = atoi(argv[index]);
    const double seconds = seconds_each(argv[1], strcmp(argv[2], "mpi") == 0, bytes);
    understood = seconds >= 0;
    if (understood && rank == 0) {
      printf("%d %.4f\n", bytes, seconds * 1e6);
    }
  }
  if (!understood && rank == 0) {
    fprintf(stderr,
            "On two ranks or more: point_to_point latency|fresh|stream|fan_out|fan_in "
            "dcmf|dcmf_info|mpi "
            "SIZE...\n");
  }
  MPI_Finalize();
  return understood ? 0 : 2;
}
