// Where ACCEPT's applications expect the NPU's buffers in on-chip memory. Our own calls are in
// <accept/npu.h>.
#pragma once

#define OCM_SRC 0xFFFF8000
#define OCM_DST 0xFFFFF000
