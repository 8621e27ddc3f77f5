# How code for the compute nodes is built. The cross build and toroid-cc both use these.

set(TOROID_PPC450_PREFIX powerpc-linux-gnu-)

# The 440's extra multiply and string instructions are all that GCC would emit and the emulator lacks.
set(TOROID_PPC450_CPU_FLAGS -mcpu=440fp -mno-mulhw -mno-dlmzb -fno-pie -Wno-psabi)

set(TOROID_PPC450_COMPILE_FLAGS -fstack-clash-protection)
set(TOROID_PPC450_LINK_FLAGS -static -Wl,--gc-sections -Wl,--wrap=free,--wrap=realloc,--wrap=munmap)

set(TOROID_PPC450_BARE_COMPILE_FLAGS -ffreestanding -fno-exceptions -fno-asynchronous-unwind-tables)
set(TOROID_PPC450_BARE_LINK_FLAGS -static -nostdlib -Wl,--build-id=none)
