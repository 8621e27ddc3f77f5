#include "hal/contract.hpp"

using namespace toroid::test;

int main(int argc, char** argv) {
  return run_cases(argc, argv,
                   {{"whole", contract::whole},
                    {"memory", contract::memory},
                    {"byte_order", contract::byte_order}});
}
