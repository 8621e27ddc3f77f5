// The first object after the program's own in every link. TOROID_KIND says for which kernel.
#include "hal/abi.hpp"
#include "hal/kernel.hpp"

__asm__(".pushsection .text\n toroid_library_text:\n .popsection");
extern "C" void toroid_library_text();

namespace toroid::hal {

[[gnu::section(".toroid"), gnu::used, gnu::retain]] extern const abi::Label<void (*)()>
    label __asm__("toroid_label") = {.kind = abi::Kind::TOROID_KIND,
                                     .library_text = toroid_library_text};

void* kernel::rank_state = nullptr;
std::uint32_t kernel::interrupts_masked = 0;
std::uint32_t kernel::interrupt_deferred = 0;

}  // namespace toroid::hal
