#include "support/command.hpp"

using namespace toroid::test;

BOOST_AUTO_TEST_SUITE(hal)

BOOST_AUTO_TEST_CASE(the_back_end_keeps_the_contract) {
  BOOST_TEST(succeeded(run("-n 2", "hal_contract", "whole")));
}

BOOST_AUTO_TEST_CASE(a_case_that_does_not_exist_fails) {
  BOOST_TEST(failed_saying(run("-n 1", "hal_contract", "no_such_case"), "is false"));
}

BOOST_AUTO_TEST_CASE(the_register_page_is_up_to_date) {
  BOOST_TEST(succeeded(shell("toroid-registers --page page.md && diff page.md " +
                             source_path("docs/registers.md"))));
}

BOOST_AUTO_TEST_CASE(the_firmware_has_no_mutable_globals) {
  // Constant tables of pointers are in .data.rel.ro, and GCC's start files add a flag and a handle.
  const Outcome symbols = shell(
      R"(objdump -t "$PROGRAMS"/../lib/libtoroid.so | grep -E ' O \.t?(data|bss)\s' | awk '{print $NF}' | sort)");
  BOOST_TEST(symbols.output == "__TMC_END__\n__dso_handle\ncompleted.0\n");
}

BOOST_AUTO_TEST_SUITE_END()
