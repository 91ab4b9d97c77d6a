# The `accept` program. Each folder is one library, and uses only those above it in this file.

find_package(PkgConfig)
if(NOT PKG_CONFIG_FOUND)
  message(FATAL_ERROR "pkg-config was not found. Install the package pkg-config, or run ./quickstart.sh.")
endif()

# Adds PkgConfig::<module>, or says which Debian package to install.
function(accept_require module package)
  if(NOT TARGET PkgConfig::${module})
    pkg_check_modules(${module} QUIET IMPORTED_TARGET GLOBAL ${module})
  endif()
  if(NOT TARGET PkgConfig::${module})
    message(FATAL_ERROR "The library ${module} was not found. Install ${package}, or run ./quickstart.sh.")
  endif()
endfunction()

# accept_add_part(<folder> SOURCES <file>... [USES <library>...] [EMBED <file>...])
#
# Adds the library accept_<folder>. Its sources can include "<folder>/<file>.inc", an EMBED file as a string.
function(accept_add_part folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES;EMBED")
  set(top "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  set(generated "${PROJECT_BINARY_DIR}/embedded")
  list(TRANSFORM arg_SOURCES PREPEND "${top}/${folder}/")
  add_library(accept_${folder} STATIC ${arg_SOURCES})
  target_include_directories(accept_${folder} PUBLIC "${top}" "${top}/../runtime" PRIVATE "${generated}")
  target_link_libraries(accept_${folder} PUBLIC ${arg_USES})
  foreach(file IN LISTS arg_EMBED)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${top}/${folder}/${file}")
    file(READ "${top}/${folder}/${file}" text)
    file(CONFIGURE OUTPUT "${generated}/${folder}/${file}.inc" CONTENT "R\"embedded(@text@)embedded\"\n" @ONLY)
  endforeach()
endfunction()

accept_require(CLI11 libcli11-dev)
accept_require(cpp-httplib libcpp-httplib-dev)
accept_require(eigen3 libeigen3-dev)
accept_require(fmt libfmt-dev)
accept_require(libdw libdw-dev)
accept_require(libelf libelf-dev)
accept_require(libpng libpng-dev)
accept_require(libserialport libserialport-dev)
accept_require(libxxhash libxxhash-dev)
accept_require(libzip libzip-dev)
accept_require(nlohmann_json nlohmann-json3-dev)
accept_require(pugixml libpugixml-dev)
accept_require(tomlplusplus libtomlplusplus-dev)
find_package(cereal QUIET)
if(NOT cereal_FOUND)
  message(FATAL_ERROR "The library cereal was not found. Install libcereal-dev, or run ./quickstart.sh.")
endif()

# This program waits on others, and a new clone waits on its build: -O1 compiles in half the time of -O3.
# One unit for each library reads the large headers once.
set(CMAKE_CXX_FLAGS_RELEASE "-O1")
option(ACCEPT_UNITY_BUILD "Compile each library of the accept program as one unit" ON)
set(CMAKE_UNITY_BUILD ${ACCEPT_UNITY_BUILD})
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

accept_add_part(support
  SOURCES descriptor.cpp draft_file.cpp file_watch.cpp files.cpp process.cpp tcp_peer.cpp text.cpp
  USES PkgConfig::fmt PkgConfig::libxxhash PkgConfig::nlohmann_json)
accept_add_part(metrics
  SOURCES key_columns.cpp metrics.cpp names.cpp picture.cpp scanner.cpp text_values.cpp
  USES accept_support)
accept_add_part(results
  SOURCES backtrace.cpp decoder.cpp elf.cpp log_lines.cpp log_reader.cpp log_syntax.cpp marked_log.cpp
          old_log.cpp owned_files.cpp result.cpp result_folder.cpp table.cpp
  USES accept_metrics PkgConfig::libdw PkgConfig::libelf)
accept_add_part(boards
  SOURCES attempt.cpp bitstream.cpp board.cpp config.cpp debugger.cpp emulator.cpp examine.cpp holder.cpp
          image.cpp lock.cpp models.cpp pool.cpp port_users.cpp power.cpp remote.cpp serial_port.cpp wemo.cpp
  EMBED tcl/deploy.tcl tcl/openocd.tcl tcl/xmd.tcl tcl/xsdb.tcl
  USES accept_results cereal::cereal PkgConfig::cpp-httplib PkgConfig::libserialport PkgConfig::libzip
       PkgConfig::pugixml PkgConfig::tomlplusplus)
accept_add_part(runs
  SOURCES argument_paths.cpp build.cpp debug.cpp description.cpp eval.cpp execute.cpp file_notes.cpp host.cpp
          host_record.cpp in_place.cpp judge.cpp lock.cpp test.cpp working_folder.cpp zynq.cpp
  EMBED eval_driver.py
  USES accept_boards)
accept_add_part(training
  SOURCES adam.cpp algebra.cpp fann.cpp levenberg_marquardt.cpp model.cpp network.cpp network_file.cpp
          problem.cpp samples.cpp search.cpp sources.cpp trainer.cpp words.cpp
  USES accept_support PkgConfig::eigen3)
target_include_directories(accept_training PUBLIC ../runtime/npu/include)
# These vectorise loops without changing a result. Fused products would differ between processors.
target_compile_options(accept_training PRIVATE -O2 -fno-math-errno -fno-trapping-math -ffp-contract=off
                       $<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic>)
accept_add_part(experiments
  SOURCES alternation.cpp analysis.cpp batch.cpp board_lane.cpp cluster_lane.cpp compare.cpp compare_table.cpp csv.cpp
          environment.cpp experiment.cpp findings.cpp gate.cpp identity.cpp images.cpp local_lane.cpp machine.cpp
          plan.cpp plot.cpp progress.cpp reads.cpp report.cpp runner.cpp scores.cpp session.cpp slurm.cpp
          statistics.cpp store.cpp tables.cpp trial.cpp
  EMBED report.css
  USES accept_runs PkgConfig::libpng)

add_executable(accept cli/boards.cpp cli/ctest.cpp cli/experiments.cpp cli/main.cpp cli/run.cpp cli/split.cpp
                      cli/train.cpp)
add_executable(Accept::accept ALIAS accept)
target_link_libraries(accept PRIVATE accept_experiments accept_training PkgConfig::CLI11)
target_compile_definitions(accept PRIVATE ACCEPT_VERSION="${PROJECT_VERSION}")
set_property(TARGET accept PROPERTY RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

add_subdirectory(lab)
