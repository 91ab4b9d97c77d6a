# Each platform has its own peers.
include(${ACCEPT_PLATFORM}.cmake OPTIONAL)
