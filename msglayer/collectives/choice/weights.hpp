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
     {5.750e-01F, 1.522e+00F, 2.846e-01F, 7.349e-01F, 6.223e-02F, 2.995e-04F, 2.321e-03F, 2.372e-03F, 3.733e-04F, 0, 2.044e-04F, 2.448e-04F}},
    {CollectiveKind::allgather, Algorithm::ring,
     {9.238e-01F, 1.365e+00F, 3.929e-01F, 1.270e+00F, 1.035e-01F, 3.728e-04F, 2.199e-03F, 2.361e-03F, 2.578e-04F, 0, 1.887e-04F, 5.219e-05F}},
    {CollectiveKind::allgather, Algorithm::tree,
     {1.736e+00F, 1.080e-01F, 1.701e-03F, 1.504e-03F, 9.686e-04F, 0, 0, 0, 0, 0, 0, 0}},
    {CollectiveKind::allreduce, Algorithm::doubling,
     {2.176e+00F, 1.313e+00F, 4.507e-01F, 0, 1.395e-01F, 8.569e-04F, 1.517e-03F, 1.688e-03F, 9.346e-04F, 1.756e-02F, 2.298e-04F, 0}},
    {CollectiveKind::allreduce, Algorithm::multilevel,
     {0, 1.170e-01F, 3.259e+00F, 3.856e+00F, 3.210e-03F, 3.765e-02F, 0, 3.458e-03F, 1.525e-02F, 1.221e-02F, 8.055e-01F, 0}},
    {CollectiveKind::allreduce, Algorithm::rectangle,
     {0, 7.682e-02F, 2.152e+00F, 2.515e+00F, 5.082e-03F, 1.658e-02F, 1.600e-02F, 0, 1.731e-02F, 1.423e-02F, 8.091e-01F, 0}},
    {CollectiveKind::allreduce, Algorithm::ring,
     {1.483e+00F, 1.609e+00F, 4.423e-01F, 7.636e-01F, 2.869e-01F, 9.760e-04F, 1.464e-03F, 1.762e-03F, 3.030e-04F, 1.741e-02F, 3.217e-04F, 0}},
    {CollectiveKind::allreduce, Algorithm::tree,
     {2.330e+00F, 1.101e-01F, 2.277e-03F, 1.576e-03F, 7.712e-04F, 3.091e-02F, 9.075e-01F, 8.436e-03F, 0, 0, 0, 0}},
    {CollectiveKind::alltoall, Algorithm::axes,
     {4.440e+00F, 7.390e-02F, 1.208e+00F, 2.561e-03F, 1.402e-04F, 1.972e-04F, 0, 4.058e-04F, 3.215e-04F, 0, 0, 5.441e-01F}},
    {CollectiveKind::alltoall, Algorithm::direct,
     {8.948e-02F, 1.286e-01F, 0, 2.525e-03F, 3.899e-04F, 2.333e-04F, 4.621e-04F, 0, 8.477e-05F, 5.381e+00F, 2.649e-04F, 6.510e-02F}},
    {CollectiveKind::alltoall, Algorithm::shifted,
     {5.971e-01F, 8.732e-01F, 2.884e-01F, 6.210e-02F, 5.157e-04F, 1.840e-03F, 2.324e-03F, 7.992e-04F, 4.381e-04F, 7.050e-04F, 4.854e-04F, 0}},
    {CollectiveKind::broadcast, Algorithm::binomial,
     {1.038e+00F, 1.022e+00F, 1.370e-01F, 1.615e+00F, 1.498e-01F, 1.273e-03F, 1.171e-03F, 1.289e-03F, 1.018e-03F, 0, 1.695e-04F, 0}},
    {CollectiveKind::broadcast, Algorithm::multilevel,
     {4.689e+00F, 1.387e-01F, 6.080e-01F, 0, 3.174e-03F, 0, 1.082e+00F, 4.311e+00F, 2.877e+00F, 2.654e+00F, 2.669e-03F, 5.400e-03F}},
    {CollectiveKind::broadcast, Algorithm::rectangle,
     {7.110e+00F, 1.365e-01F, 1.200e+00F, 1.866e-03F, 2.884e-03F, 2.364e-04F, 4.684e-01F, 3.176e+00F, 0, 0, 0, 0}},
    {CollectiveKind::broadcast, Algorithm::tree,
     {1.618e+00F, 1.032e-01F, 1.340e-04F, 3.457e-04F, 1.176e-03F, 0, 0, 0, 0, 0, 0, 0}},
    {CollectiveKind::reduce, Algorithm::binomial,
     {8.555e-01F, 1.428e+00F, 2.619e-01F, 6.307e-01F, 1.149e-01F, 6.610e-04F, 1.623e-03F, 1.600e-03F, 7.290e-04F, 1.702e-02F, 1.913e-04F, 0}},
    {CollectiveKind::reduce, Algorithm::multilevel,
     {0, 1.291e-01F, 3.027e+00F, 3.784e+00F, 3.128e-03F, 4.042e-02F, 0, 3.411e-03F, 1.491e-02F, 1.203e-02F, 8.212e-01F, 0}},
    {CollectiveKind::reduce, Algorithm::rectangle,
     {0, 1.149e-01F, 2.150e+00F, 2.299e+00F, 5.200e-03F, 1.720e-02F, 1.269e-02F, 0, 1.749e-02F, 1.407e-02F, 7.891e-01F, 0}},
    {CollectiveKind::reduce, Algorithm::ring,
     {1.421e+00F, 1.587e+00F, 4.494e-01F, 1.092e+00F, 2.986e-01F, 9.642e-04F, 1.471e-03F, 1.741e-03F, 3.682e-04F, 1.754e-02F, 3.009e-04F, 0}},
    {CollectiveKind::reduce, Algorithm::tree,
     {1.874e+00F, 1.310e-01F, 2.221e-03F, 8.127e-04F, 7.123e-04F, 0, 9.351e-01F, 3.531e-02F, 0, 0, 0, 0}},
});
// clang-format on

}  // namespace toroid::msg
