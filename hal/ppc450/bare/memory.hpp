// hal/kernel.hpp's calls for memory, for any bare image.
#pragma once

#include <cstddef>

namespace toroid::hal::kernel {

/// Once, before anything is allocated.
void set_heap(void* memory, std::size_t bytes);

}  // namespace toroid::hal::kernel
