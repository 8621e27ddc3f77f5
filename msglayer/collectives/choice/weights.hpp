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
     {3.920e-01F, 1.800e+00F, 1.954e-03F, 1.134e-04F, 0, 9.031e-04F, 9.331e-05F, 6.717e-03F}},
    {CollectiveKind::allgather, Algorithm::ring,
     {7.054e-01F, 1.609e+00F, 2.568e-03F, 0, 0, 2.864e-04F, 2.450e-03F, 4.036e-02F}},
    {CollectiveKind::allgather, Algorithm::tree,
     {1.711e+00F, 8.914e-02F, 1.926e-03F, 1.413e-03F, 9.056e-04F, 0, 0, 1.762e-02F}},
    {CollectiveKind::allreduce, Algorithm::doubling,
     {1.935e+00F, 1.680e+00F, 2.226e-03F, 4.981e-05F, 1.534e-02F, 7.089e-04F, 1.050e-03F, 5.043e-03F}},
    {CollectiveKind::allreduce, Algorithm::multilevel,
     {0, 3.374e-02F, 7.212e+00F, 0, 1.965e-03F, 1.042e-02F, 8.235e-01F, 1.112e-02F}},
    {CollectiveKind::allreduce, Algorithm::rectangle,
     {1.605e+01F, 8.678e-02F, 1.123e+00F, 5.643e-04F, 8.472e-04F, 1.337e-02F, 7.770e-01F, 2.864e-02F}},
    {CollectiveKind::allreduce, Algorithm::ring,
     {9.798e-01F, 1.881e+00F, 2.180e-03F, 2.581e-04F, 1.670e-02F, 8.361e-04F, 1.733e-03F, 7.300e-02F}},
    {CollectiveKind::allreduce, Algorithm::tree,
     {2.293e+00F, 1.063e-01F, 2.411e-03F, 1.428e-03F, 7.367e-04F, 3.105e-02F, 9.331e-01F, 1.212e-02F}},
    {CollectiveKind::alltoall, Algorithm::axes,
     {5.219e+00F, 3.799e-02F, 3.919e+00F, 1.212e-03F, 6.177e-01F, 0, 3.943e-04F, 0}},
    {CollectiveKind::alltoall, Algorithm::direct,
     {6.291e+00F, 8.531e-02F, 1.111e-01F, 4.653e-04F, 1.531e-03F, 0, 5.857e-04F, 0}},
    {CollectiveKind::alltoall, Algorithm::shifted,
     {7.238e-01F, 8.494e-01F, 4.883e-04F, 5.562e-04F, 7.036e-04F, 6.052e-04F, 1.032e+00F, 0}},
    {CollectiveKind::broadcast, Algorithm::binomial,
     {7.273e-01F, 1.258e+00F, 7.452e-04F, 2.537e-04F, 0, 1.377e-03F, 4.460e-04F, 5.363e-03F}},
    {CollectiveKind::broadcast, Algorithm::multilevel,
     {1.422e+01F, 3.230e-01F, 1.452e-14F, 1.839e+00F, 7.627e-04F, 1.961e-03F, 1.670e-01F, 0}},
    {CollectiveKind::broadcast, Algorithm::rectangle,
     {0, 1.963e-01F, 5.909e-01F, 4.623e+00F, 3.520e-03F, 2.169e-03F, 2.645e-01F, 6.417e+00F}},
    {CollectiveKind::broadcast, Algorithm::tree,
     {1.715e+00F, 1.172e-01F, 1.042e-04F, 3.788e-04F, 1.184e-03F, 0, 0, 0}},
    {CollectiveKind::reduce, Algorithm::binomial,
     {6.530e-01F, 1.750e+00F, 1.021e-03F, 1.111e-04F, 1.658e-02F, 1.037e-03F, 8.245e-04F, 5.367e-03F}},
    {CollectiveKind::reduce, Algorithm::multilevel,
     {0, 3.565e-02F, 6.957e+00F, 0, 2.109e-03F, 8.805e-03F, 8.748e-01F, 1.339e-02F}},
    {CollectiveKind::reduce, Algorithm::rectangle,
     {1.699e+01F, 1.010e-01F, 1.056e+00F, 0, 5.930e-04F, 1.404e-02F, 7.422e-01F, 3.317e-02F}},
    {CollectiveKind::reduce, Algorithm::ring,
     {8.152e-01F, 1.884e+00F, 2.172e-03F, 2.733e-04F, 1.643e-02F, 8.795e-04F, 1.663e-03F, 7.293e-02F}},
    {CollectiveKind::reduce, Algorithm::tree,
     {1.804e+00F, 1.298e-01F, 2.283e-03F, 7.234e-04F, 7.090e-04F, 0, 9.519e-01F, 6.651e-02F}},
});
// clang-format on

}  // namespace toroid::msg
