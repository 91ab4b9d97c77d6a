accept_add_platform(msp430 SOURCES image.cpp loader.cpp mspdebug.cpp platform.cpp simulator.cpp unwinder.cpp)
