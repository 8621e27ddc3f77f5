#define BOOST_TEST_MODULE ring
#include <mpi.h>

#include <boost/test/unit_test.hpp>
#include <toroid/model.hpp>

extern "C" int pass_round(int value);

BOOST_AUTO_TEST_CASE(each_rank_hears_from_the_one_before_though_packets_are_damaged) {
  std::vector<int> heard(4);
  const toroid::RunResult result =
      toroid::run_on_ranks({.shape = "2x2x1", .fault = {"corrupt=0.1"}}, [&] {
        int rank = 0;
        MPI_Init(nullptr, nullptr);
        MPI_Comm_rank(MPI_COMM_WORLD, &rank);
        heard.at(static_cast<std::size_t>(rank)) = pass_round(10 * rank);
        MPI_Finalize();
      });

  BOOST_TEST(result.status == 0, result.complaints);
  BOOST_TEST(heard == (std::vector{30, 0, 10, 20}));
}
