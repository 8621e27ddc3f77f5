#include "support/command.hpp"

using namespace toroid::test;

namespace {

const std::string checked = " --set firmware.check_mpi=true";
const std::string paged = " --machine paged";

double peak_bytes(const std::string& options, const std::string& program,
                  const std::string& cases) {
  return json_number(stats_of(options, program, cases), "peak_firmware_bytes");
}

}  // namespace

BOOST_AUTO_TEST_SUITE(mpi_requests)

BOOST_AUTO_TEST_CASE(every_mode_and_kind_of_request) {
  for (const std::string& options : {checked, starved, paged}) {
    BOOST_TEST(
        succeeded(run("-n 2" + options, "mpi_requests",
                      "buffered persistent cancel matched_probes generalized replace errors")));
  }
}

BOOST_AUTO_TEST_CASE(twenty_thousand_queued_messages_match_as_quickly_as_two_hundred) {
  BOOST_TEST(succeeded(run("-n 2", "mpi_requests", "long_queues")));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(mpi_datatypes)

BOOST_AUTO_TEST_CASE(random_types_cover_the_bytes_that_they_should) {
  BOOST_TEST(succeeded(run("-n 1", "mpi_datatypes", "pack bounds external")));
  BOOST_TEST(succeeded(run("-n 2", "mpi_datatypes", "send windows")));
  BOOST_TEST(succeeded(run("-n 2" + starved + paged, "mpi_datatypes", "send windows")));
}

BOOST_AUTO_TEST_CASE(two_strided_mebibytes_are_never_packed_whole) {
  BOOST_TEST(peak_bytes("-n 2", "mpi_datatypes", "long_strided") < 400 * 1024);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(mpi_communicators)

BOOST_AUTO_TEST_CASE(groups_communicators_and_topologies) {
  for (const std::string& options :
       {std::string{"-n 2"}, "-n 7" + checked, "-n 12 --mode vn" + starved}) {
    BOOST_TEST(succeeded(run(options, "mpi_communicators",
                             "groups splits copies across leaders attributes grids graphs")));
  }
}

BOOST_AUTO_TEST_CASE(freed_objects_give_their_memory_back) {
  BOOST_TEST(peak_bytes("-n 3", "mpi_communicators", "many_rounds") ==
             peak_bytes("-n 3", "mpi_communicators", "few_rounds"));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(mpi_random_collectives)

BOOST_AUTO_TEST_CASE(agree_with_plain_loops) {
  for (const std::string& options :
       {std::string{"-n 1"}, "-n 3" + checked, std::string{"-n 8"}, "-n 6 --mode dual" + starved}) {
    BOOST_TEST(succeeded(run(options, "mpi_random_collectives", "random local share")));
  }
}

BOOST_AUTO_TEST_CASE(members_may_differ_in_whether_they_pack_in_pieces) {
  for (const std::string forced : {"broadcast=rectangle --set collectives.alltoall=direct",
                                   "broadcast=binomial --set collectives.allgather=ring"}) {
    BOOST_TEST(succeeded(run("-n 4 --set firmware.eager_limit=240 --set collectives." + forced,
                             "mpi_random_collectives", "random")),
               forced);
  }
  BOOST_TEST(
      succeeded(run("-n 7 --set firmware.eager_limit=24 --set collectives.allgather=doubling",
                    "mpi_random_collectives", "random")));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(mpi_windows)

BOOST_AUTO_TEST_CASE(random_programs_agree_with_a_plain_copy) {
  for (const std::string& options :
       {"-n 1" + checked, std::string{"-n 11"}, "-n 5 --mode vn" + starved, "-n 3" + paged}) {
    BOOST_TEST(succeeded(run(options, "mpi_windows", "random counters pairs shared")));
  }
}

BOOST_AUTO_TEST_CASE(a_target_need_make_no_call) {
  BOOST_TEST(succeeded(run("-n 2", "mpi_windows", "passive direct")));
}

BOOST_AUTO_TEST_SUITE_END()

// It asserts simulated time, which a sanitizer in the firmware changes.
BOOST_AUTO_TEST_SUITE(mpi_strided_collectives)

BOOST_AUTO_TEST_CASE(collectives_pack_long_strided_blocks_in_pieces) {
  // A buffer packed whole would take 625 KiB. The program's own two take 2,500.
  for (const std::string algorithm : {"ring", "doubling"}) {
    BOOST_TEST(peak_bytes("-n 4 --set collectives.allgather=" + algorithm,
                          "mpi_strided_collectives", "exchanges") < (2500 + 600) * 1024,
               algorithm);
  }
  for (const std::string algorithm : {"tree", "rectangle", "multilevel"}) {
    BOOST_TEST(succeeded(run("-n 4 --set collectives.broadcast=" + algorithm,
                             "mpi_strided_collectives", "broadcast")),
               algorithm);
  }
}

BOOST_AUTO_TEST_CASE(long_strided_reductions_go_in_parts) {
  // The program's own buffer takes 2,150 KiB. Copies of the whole would take 4,096 and more.
  BOOST_TEST(peak_bytes("-n 2", "mpi_strided_collectives", "reductions") < 4500 * 1024);
}

BOOST_AUTO_TEST_SUITE_END()
