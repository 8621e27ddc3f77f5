// Printed by bench/collectives. Each row gives microseconds for each of an algorithm's
// `cost_terms`.
#pragma once

#include "collectives/choice/selection.hpp"

namespace toroid::msg {

struct Weights {
  CollectiveKind kind;
  Algorithm algorithm;
  CostTerms of_terms;
};

// clang-format off
inline constexpr auto weights = std::to_array<Weights>({
    {CollectiveKind::allgather, Algorithm::doubling,
     {4.481e-01F, 1.824e+00F, 3.157e-01F, 7.559e-01F, 2.592e-02F, 3.109e-04F, 2.295e-03F, 2.354e-03F, 3.752e-04F, 0, 2.023e-04F, 2.656e-04F}},
    {CollectiveKind::allgather, Algorithm::ring,
     {9.057e-01F, 1.449e+00F, 4.062e-01F, 1.241e+00F, 8.081e-02F, 3.863e-04F, 2.180e-03F, 2.361e-03F, 2.648e-04F, 0, 1.977e-04F, 4.311e-05F}},
    {CollectiveKind::allgather, Algorithm::tree,
     {1.754e+00F, 1.075e-01F, 1.709e-03F, 1.483e-03F, 9.672e-04F, 0, 0, 0, 0, 0, 0, 0}},
    {CollectiveKind::allreduce, Algorithm::doubling,
     {2.169e+00F, 1.325e+00F, 4.555e-01F, 0, 1.415e-01F, 8.826e-04F, 1.502e-03F, 1.673e-03F, 9.424e-04F, 1.755e-02F, 2.356e-04F, 0}},
    {CollectiveKind::allreduce, Algorithm::multilevel,
     {0, 1.173e-01F, 3.277e+00F, 3.875e+00F, 3.460e-03F, 3.725e-02F, 0, 3.391e-03F, 1.535e-02F, 1.218e-02F, 8.166e-01F, 0}},
    {CollectiveKind::allreduce, Algorithm::rectangle,
     {0, 8.336e-02F, 2.180e+00F, 2.678e+00F, 4.566e-03F, 1.778e-02F, 1.589e-02F, 0, 1.741e-02F, 1.382e-02F, 8.551e-01F, 0}},
    {CollectiveKind::allreduce, Algorithm::ring,
     {1.505e+00F, 1.622e+00F, 4.345e-01F, 8.330e-01F, 2.788e-01F, 9.910e-04F, 1.457e-03F, 1.750e-03F, 3.212e-04F, 1.741e-02F, 3.194e-04F, 0}},
    {CollectiveKind::allreduce, Algorithm::tree,
     {2.334e+00F, 1.066e-01F, 2.276e-03F, 1.570e-03F, 7.716e-04F, 3.100e-02F, 9.082e-01F, 9.140e-03F, 0, 0, 0, 0}},
    {CollectiveKind::alltoall, Algorithm::axes,
     {4.570e+00F, 7.793e-02F, 1.337e+00F, 2.560e-03F, 1.361e-04F, 1.893e-04F, 0, 4.054e-04F, 3.238e-04F, 0, 0, 5.186e-01F}},
    {CollectiveKind::alltoall, Algorithm::direct,
     {1.840e-01F, 1.301e-01F, 0, 2.545e-03F, 3.140e-04F, 2.230e-04F, 4.666e-04F, 0, 1.039e-04F, 5.324e+00F, 2.496e-04F, 9.027e-02F}},
    {CollectiveKind::alltoall, Algorithm::shifted,
     {5.972e-01F, 9.610e-01F, 2.590e-01F, 2.341e-01F, 5.234e-04F, 1.838e-03F, 2.311e-03F, 7.941e-04F, 4.497e-04F, 6.878e-04F, 4.739e-04F, 0}},
    {CollectiveKind::broadcast, Algorithm::binomial,
     {1.067e+00F, 1.024e+00F, 1.458e-01F, 1.608e+00F, 1.528e-01F, 1.270e-03F, 1.172e-03F, 1.298e-03F, 1.027e-03F, 0, 1.688e-04F, 0}},
    {CollectiveKind::broadcast, Algorithm::multilevel,
     {5.444e+00F, 1.393e-01F, 4.180e-01F, 0, 3.119e-03F, 0, 1.112e+00F, 4.363e+00F, 2.865e+00F, 2.684e+00F, 2.672e-03F, 5.400e-03F}},
    {CollectiveKind::broadcast, Algorithm::rectangle,
     {6.990e+00F, 1.412e-01F, 1.203e+00F, 1.884e-03F, 2.883e-03F, 2.385e-04F, 4.795e-01F, 3.241e+00F, 0, 0, 0, 0}},
    {CollectiveKind::broadcast, Algorithm::tree,
     {1.592e+00F, 9.436e-02F, 1.324e-04F, 3.534e-04F, 1.177e-03F, 0, 0, 0, 0, 0, 0, 0}},
    {CollectiveKind::reduce, Algorithm::binomial,
     {8.733e-01F, 1.432e+00F, 2.695e-01F, 6.510e-01F, 1.195e-01F, 6.696e-04F, 1.617e-03F, 1.597e-03F, 7.295e-04F, 1.700e-02F, 1.920e-04F, 0}},
    {CollectiveKind::reduce, Algorithm::multilevel,
     {0, 1.285e-01F, 3.053e+00F, 3.815e+00F, 3.365e-03F, 4.001e-02F, 0, 3.357e-03F, 1.501e-02F, 1.200e-02F, 8.346e-01F, 0}},
    {CollectiveKind::reduce, Algorithm::rectangle,
     {0, 1.172e-01F, 2.176e+00F, 2.587e+00F, 4.435e-03F, 1.840e-02F, 1.287e-02F, 0, 1.760e-02F, 1.358e-02F, 8.391e-01F, 0}},
    {CollectiveKind::reduce, Algorithm::ring,
     {1.448e+00F, 1.604e+00F, 4.366e-01F, 1.119e+00F, 2.759e-01F, 9.834e-04F, 1.457e-03F, 1.729e-03F, 3.822e-04F, 1.756e-02F, 3.004e-04F, 0}},
    {CollectiveKind::reduce, Algorithm::tree,
     {1.874e+00F, 1.355e-01F, 2.213e-03F, 8.171e-04F, 7.144e-04F, 0, 9.371e-01F, 3.499e-02F, 0, 0, 0, 0}},
});
// clang-format on

}  // namespace toroid::msg
