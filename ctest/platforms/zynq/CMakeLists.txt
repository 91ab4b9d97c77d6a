accept_require(libzip libzip-dev)
accept_add_platform(zynq
  SOURCES adapters.cpp bitstream.cpp debug.cpp debugger.cpp emulator.cpp image.cpp models.cpp platform.cpp unwinder.cpp
  EMBED tcl/deploy.tcl tcl/openocd.tcl tcl/xmd.tcl tcl/xsdb.tcl
  USES PkgConfig::libzip PkgConfig::pugixml)
