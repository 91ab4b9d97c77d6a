// The sizes that a port with little memory lowers, by defining these macros for accept_port.
#pragma once

// 8 makes a table of 1 KiB, and 4 one of 64 bytes that takes two steps a byte.
#ifndef ACCEPT_CRC_TABLE_BITS
#define ACCEPT_CRC_TABLE_BITS 8
#endif

// Each takes 16 bytes.
#ifndef ACCEPT_PLACES_PER_LINE
#define ACCEPT_PLACES_PER_LINE 64
#endif

// The bytes of accept_fail's message.
#ifndef ACCEPT_REASON_SIZE
#define ACCEPT_REASON_SIZE 1024
#endif
