// There is no network, but programs include this for the byte order of their files.
#pragma once

#include <stdint.h>

#define htonl(x) __builtin_bswap32(x)
#define htons(x) __builtin_bswap16(x)
#define ntohl(x) __builtin_bswap32(x)
#define ntohs(x) __builtin_bswap16(x)
