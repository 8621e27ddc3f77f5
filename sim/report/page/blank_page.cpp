#include "report/page.hpp"

namespace toroid::sim {

const char* const blank_page =
#include "page.inc"
    ;

}  // namespace toroid::sim
