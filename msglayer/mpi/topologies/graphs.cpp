// Graph topologies, whole and distributed.
#include "mpi/topologies/reordering.hpp"
#include "mpi/topologies/topology.hpp"

namespace toroid::mpi {
namespace {

std::span<const int> neighbours(const Topology& graph, int rank) {
  const int first = rank == 0 ? 0 : graph.index[rank - 1];
  return {graph.edges.data() + first, as_count(graph.index[rank] - first)};
}

std::span<const int> ranks_in(Call& call, const msg::Group& group, const int* ranks,
                              std::size_t count, const char* argument) {
  const auto listed = call.array(ranks, count, argument);
  for (const int rank : listed) {
    call.member(group, rank, "a rank in the graph");
  }
  return listed;
}

std::span<const int> weights_in(Call& call, const int* weights, std::size_t count) {
  if (weights == MPI_UNWEIGHTED) {
    return {};
  }
  call.require(weights != MPI_WEIGHTS_EMPTY || count == 0, MPI_ERR_ARG,
               "the weights are MPI_WEIGHTS_EMPTY, and there are edges");
  const auto listed = call.array(weights, call.failed() ? 0 : count, "weights");
  for (const int weight : listed) {
    call.require(weight >= 0, MPI_ERR_ARG, "a weight", weight, "0 or more");
  }
  return listed;
}

std::uint32_t nodes_in(Call& call, int nodes, const Communicator& comm) {
  return call.require(as_count(nodes) <= comm.members().size, MPI_ERR_ARG, "nnodes", nodes,
                      "from 0 to the size of comm")
             ? as_count(nodes)
             : 0;
}

struct Edge {
  hal::WireWord source, destination, weight;
};

/// A list of edges for each member.
struct EdgeLists {
  explicit EdgeLists(std::uint32_t members) : counts{members, 0}, starts{members} {}

  void make_room() {
    int total = 0;
    std::ranges::transform(counts, starts.begin(),
                           [&](int count) { return std::exchange(total, total + count); });
    edges = Array<Edge>{as_count(total)};
  }

  [[nodiscard]] msg::Blocks count_blocks() const {
    return {reinterpret_cast<std::byte*>(counts.data()), sizeof(int), 1, nullptr, nullptr};
  }
  [[nodiscard]] msg::Blocks edge_blocks() const {
    return {reinterpret_cast<std::byte*>(edges.data()), sizeof(Edge), 0, counts.data(),
            starts.data()};
  }

  Array<int> counts, starts;
  Array<Edge> edges;
};

void exchange(Call& call, Communicator& comm, const msg::Blocks& outgoing,
              const msg::Blocks& incoming) {
  const std::uint32_t self = as_count(comm.self);
  hal::copy(incoming.at(self), outgoing.at(self), outgoing.bytes_of(self));
  msg::Collective collective{*comm.team};
  collective.alltoall(outgoing, incoming);
  call.wait(collective);
}

/// Sends each edge to the member at its end `at`, or with no end to the first. Returns those that
/// come.
Array<Edge> deliver(Call& call, Communicator& comm, const Array<Edge>& edges,
                    hal::WireWord Edge::*at) {
  const auto member_for = [&](const Edge& edge) { return at != nullptr ? (edge.*at).get() : 0; };
  EdgeLists outgoing{comm.members().size};
  for (const Edge& edge : edges) {
    ++outgoing.counts[member_for(edge)];
  }
  outgoing.make_room();
  const Array<int> next{std::span<const int>{outgoing.starts}};
  for (const Edge& edge : edges) {
    outgoing.edges[next[member_for(edge)]++] = edge;
  }
  EdgeLists incoming{comm.members().size};
  exchange(call, comm, outgoing.count_blocks(), incoming.count_blocks());
  incoming.make_room();
  exchange(call, comm, outgoing.edge_blocks(), incoming.edge_blocks());
  return std::move(incoming.edges);
}

Array<int> column_of(const Array<Edge>& edges, hal::WireWord Edge::*field) {
  Array<int> column{edges.size()};
  std::ranges::transform(edges, column.begin(),
                         [&](const Edge& edge) { return as_int((edge.*field).get()); });
  return column;
}

int rank_that_suits(Call& call, Communicator& parent, const Array<Edge>& own_edges) {
  const Array<Edge> edges = deliver(call, parent, own_edges, nullptr);
  const Array<torus::Flow> flows{edges.size()};
  std::ranges::transform(edges, flows.begin(), [](const Edge& edge) {
    return torus::Flow{edge.source.get(), edge.destination.get(), edge.weight.get()};
  });
  return reordered_rank(call, parent, parent.members().size, flows, std::nullopt);
}

}  // namespace

extern "C" {

int MPI_Graph_create(MPI_Comm comm_old, int nnodes, const int* index, const int* edges,
                     int /*reorder*/, MPI_Comm* comm_graph) {
  Call call{"MPI_Graph_create"};
  Communicator& parent = call.intracommunicator(comm_old);
  const std::uint32_t nodes = nodes_in(call, nnodes, parent);
  const auto ends = call.array(index, nodes, "index");
  call.require(ends.empty() || (ends[0] >= 0 && std::ranges::is_sorted(ends)), MPI_ERR_ARG,
               "index must start at 0 or more, and never fall");
  const Ref<Topology> graph = new Topology;
  graph->kind = MPI_GRAPH;
  graph->index = Array<int>{ends};
  graph->edges =
      Array<int>{ranks_in(call, {msg::Rank{0}, nodes, msg::Rank{0}}, edges,
                          ends.empty() || call.failed() ? 0 : as_count(ends.back()), "edges")};
  if (!call.failed() && parent.self < nnodes) {
    graph->sources = Array<int>{neighbours(*graph, parent.self)};
    graph->destinations = Array<int>{neighbours(*graph, parent.self)};
  }
  return give_with_topology(call, parent, nodes, graph.get(), comm_graph);
}

int MPI_Graph_map(MPI_Comm comm, int nnodes, const int* /*index*/, const int* /*edges*/,
                  int* newrank) {
  Call call{"MPI_Graph_map"};
  const Communicator& parent = call.intracommunicator(comm);
  return call.give(
      newrank, "newrank",
      as_count(parent.self) < nodes_in(call, nnodes, parent) ? parent.self : MPI_UNDEFINED);
}

int MPI_Graphdims_get(MPI_Comm comm, int* nnodes, int* nedges) {
  Call call{"MPI_Graphdims_get"};
  if (const Topology* const graph = topology_of(call, call.communicator(comm), MPI_GRAPH)) {
    call.give(nnodes, "nnodes", graph->index.size());
    call.give(nedges, "nedges", graph->edges.size());
  }
  return call.result();
}

int MPI_Graph_get(MPI_Comm comm, int maxindex, int maxedges, int* index, int* edges) {
  Call call{"MPI_Graph_get"};
  if (const Topology* const graph = topology_of(call, call.communicator(comm), MPI_GRAPH)) {
    give_numbers(call, graph->index, maxindex, index, "index");
    give_numbers(call, graph->edges, maxedges, edges, "edges");
  }
  return call.result();
}

int MPI_Graph_neighbors_count(MPI_Comm comm, int rank, int* nneighbors) {
  Call call{"MPI_Graph_neighbors_count"};
  const Communicator& object = call.communicator(comm);
  call.member(object.members(), rank, "rank");
  const Topology* const graph = topology_of(call, object, MPI_GRAPH);
  return graph != nullptr ? call.give(nneighbors, "nneighbors", neighbours(*graph, rank).size())
                          : call.result();
}

int MPI_Graph_neighbors(MPI_Comm comm, int rank, int maxneighbors, int* neighbors) {
  Call call{"MPI_Graph_neighbors"};
  const Communicator& object = call.communicator(comm);
  call.member(object.members(), rank, "rank");
  if (const Topology* const graph = topology_of(call, object, MPI_GRAPH)) {
    give_numbers(call, neighbours(*graph, rank), maxneighbors, neighbors, "neighbors");
  }
  return call.result();
}

int MPI_Dist_graph_create_adjacent(MPI_Comm comm_old, int indegree, const int* sources,
                                   const int* sourceweights, int outdegree, const int* destinations,
                                   const int* destweights, MPI_Info info, int /*reorder*/,
                                   MPI_Comm* comm_dist_graph) {
  Call call{"MPI_Dist_graph_create_adjacent"};
  Communicator& parent = call.intracommunicator(comm_old);
  call.hints(info);
  const Ref<Topology> graph = new Topology;
  graph->kind = MPI_DIST_GRAPH;
  graph->weighted = sourceweights != MPI_UNWEIGHTED;
  graph->sources = Array<int>{
      ranks_in(call, parent.members(), sources, call.count(indegree, "indegree"), "sources")};
  graph->destinations = Array<int>{ranks_in(call, parent.members(), destinations,
                                            call.count(outdegree, "outdegree"), "destinations")};
  graph->source_weights = Array<int>{weights_in(call, sourceweights, graph->sources.size())};
  graph->destination_weights =
      Array<int>{weights_in(call, destweights, graph->destinations.size())};
  return give_with_topology(call, parent, parent.members().size, graph.get(), comm_dist_graph);
}

int MPI_Dist_graph_create(MPI_Comm comm_old, int n, const int* sources, const int* degrees,
                          const int* destinations, const int* weights, MPI_Info info, int reorder,
                          MPI_Comm* comm_dist_graph) {
  Call call{"MPI_Dist_graph_create"};
  Communicator& parent = call.intracommunicator(comm_old);
  call.hints(info);
  const auto starts = ranks_in(call, parent.members(), sources, call.count(n, "n"), "sources");
  std::size_t total = 0;
  for (const int degree : call.array(degrees, starts.size(), "degrees")) {
    total += call.count(degree, "a degree");
  }
  const auto ends = ranks_in(call, parent.members(), destinations, total, "destinations");
  const auto given_weights = weights_in(call, weights, total);
  if (call.failed()) {
    return call.result();
  }
  const Array<Edge> edges{total};
  for (std::size_t start = 0, edge = 0; start < starts.size(); ++start) {
    for (int taken = 0; taken < degrees[start]; ++taken, ++edge) {
      edges[edge] = {as_count(starts[start]), as_count(ends[edge]),
                     given_weights.empty() ? 1 : as_count(given_weights[edge])};
    }
  }
  const Ref<Topology> graph = new Topology;
  graph->kind = MPI_DIST_GRAPH;
  graph->weighted = weights != MPI_UNWEIGHTED;
  const auto rank =
      reorder != 0 ? std::optional{rank_that_suits(call, parent, edges)} : std::nullopt;
  if (give_with_topology(call, parent, parent.members().size, graph.get(), comm_dist_graph, rank) !=
      MPI_SUCCESS) {
    return call.result();
  }
  // The edges name ranks of the new communicator, so they are delivered on it.
  Communicator& child = call.communicator(*comm_dist_graph);
  const Array<Edge> incoming = deliver(call, child, edges, &Edge::destination);
  const Array<Edge> outgoing = deliver(call, child, edges, &Edge::source);
  graph->sources = column_of(incoming, &Edge::source);
  graph->source_weights = column_of(incoming, &Edge::weight);
  graph->destinations = column_of(outgoing, &Edge::destination);
  graph->destination_weights = column_of(outgoing, &Edge::weight);
  return call.result();
}

int MPI_Dist_graph_neighbors_count(MPI_Comm comm, int* indegree, int* outdegree, int* weighted) {
  Call call{"MPI_Dist_graph_neighbors_count"};
  if (const Topology* const graph = topology_of(call, call.communicator(comm), MPI_DIST_GRAPH)) {
    call.give(indegree, "indegree", graph->sources.size());
    call.give(outdegree, "outdegree", graph->destinations.size());
    call.give(weighted, "weighted", graph->weighted);
  }
  return call.result();
}

int MPI_Dist_graph_neighbors(MPI_Comm comm, int maxindegree, int* sources, int* sourceweights,
                             int maxoutdegree, int* destinations, int* destweights) {
  Call call{"MPI_Dist_graph_neighbors"};
  if (const Topology* const graph = topology_of(call, call.communicator(comm), MPI_DIST_GRAPH)) {
    give_numbers(call, graph->sources, maxindegree, sources, "sources");
    give_numbers(call, graph->destinations, maxoutdegree, destinations, "destinations");
    if (graph->weighted && sourceweights != MPI_UNWEIGHTED) {
      give_numbers(call, graph->source_weights, maxindegree, sourceweights, "sourceweights");
    }
    if (graph->weighted && destweights != MPI_UNWEIGHTED) {
      give_numbers(call, graph->destination_weights, maxoutdegree, destweights, "destweights");
    }
  }
  return call.result();
}

}  // extern "C"
}  // namespace toroid::mpi
