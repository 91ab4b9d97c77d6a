accept_add_tests(experiments SOURCES boards.cpp fixture.cpp host.cpp method.cpp output.cpp resume.cpp slurm.cpp
                 USES accept_experiments TAGS boards full-disk host method output resume slurm
                 FIXTURES accept.installed)
