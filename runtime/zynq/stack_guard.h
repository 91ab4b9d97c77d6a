// The access bits that turn a writable descriptor into a guarded one, and back. A guarded descriptor is
// "privileged, read-only", which nothing else in the map is. See stack_guard.S.
#pragma once

#define ACCEPT_SECTION_GUARD 0x8800
#define ACCEPT_PAGE_GUARD 0x220
