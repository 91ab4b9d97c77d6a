// newlib leaves these types to the system.
#pragma once

#define DT_UNKNOWN 0
#define DT_DIR 4
#define DT_REG 8
#define DT_LNK 10

struct dirent {
  unsigned char d_type;
  char d_name[256];
};

typedef struct accept_folder DIR;
