/* Carries the library built from loopback.c, so that the program stays one file. */
__asm__(".pushsection .rodata\n"
        ".global loopback_library, loopback_library_end\n"
        "loopback_library: .incbin \"" LOOPBACK_LIBRARY "\"\n"
        "loopback_library_end:\n"
        ".popsection");
