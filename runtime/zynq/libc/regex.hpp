// A compiled regular expression: a program for Thompson's automaton, whose jumps are relative.
#pragma once

#include "zynq/libc/byte_set.hpp"

namespace Accept::zynq {

enum Anchor { kLineStart, kLineEnd, kTextStart, kTextEnd, kWordStart, kWordEnd, kWordEdge, kNoWordEdge };

struct Instruction {
  enum { kByte, kAnchor, kSave, kSplit, kJump, kMatch } kind;
  int operand = 0;  // An Anchor, a slot for the position, or a distance. A split prefers to go straight on.
  ByteSet bytes{};
};

inline int is_in_word(int byte) { return isalnum(byte) || byte == '_'; }

}  // namespace Accept::zynq

struct re_guts {
  Accept::zynq::Instruction* program;
  int size;
  int flags;
};
