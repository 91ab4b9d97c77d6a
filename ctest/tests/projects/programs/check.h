// A failed check prints itself and ends the program with status 1.
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) ((condition) ? (void)0 : (printf("line %d: %s\n", __LINE__, #condition), exit(1)))
#define CASE(name) (strcmp(argv[1], name) == 0)
