#include "format.h"

#include <string.h>

#include "decimal.h"

static const char kFlags[] = "-+ #0";
enum { kLeft = 1, kPlus = 2, kSpace = 4, kAlternate = 8, kZeros = 16 };

typedef struct {
  Output* output;
  unsigned flags;
  int width;
  int precision;  // Negative for none.
  char type;      // In lower case.
  char case_bit;  // 0x20 if letters are to be capitals.
  char prefix[4];
} Field;

typedef union {
  uint64_t bits;
  double real;
  uint16_t words[4];
  uint8_t bytes[8];
} Value;

static void put(Output* output, char c) {
  if (output->next == output->end && output->drain) output->drain(output);
  if (output->next != output->end) *output->next++ = c;
  ++output->count;
}

static void repeat(Output* output, char c, int count) {
  while (count-- > 0) put(output, c);
}

static void put_letter(const Field* field, char c) { put(field->output, c >= 'a' ? c - field->case_bit : c); }

static void put_digit(const Field* field, unsigned digit) { put_letter(field, "0123456789abcdef"[digit]); }

static void add_prefix(Field* field, const char* text) { strcat(field->prefix, text); }

static void add_sign(Field* field, int negative) {
  add_prefix(field, negative ? "-" : field->flags & kPlus ? "+" : field->flags & kSpace ? " " : "");
}

// Writes what stands before a body of this size, and leaves in `width` the padding that follows it.
static void begin(Field* field, int size) {
  const int padding = field->width - size - (int)strlen(field->prefix);
  const unsigned style = field->flags & (kLeft | kZeros);
  if (!style) repeat(field->output, ' ', padding);
  for (const char* c = field->prefix; *c; ++c) put_letter(field, *c);
  if (style == kZeros) repeat(field->output, '0', padding);
  field->width = style & kLeft ? padding : 0;
}

static void put_text(Field* field, const char* text, int size) {
  field->flags &= ~kZeros;
  begin(field, size);
  while (size-- > 0) put_letter(field, *text++);
}

// The places before and after the number's own digits are zeros.
static void put_digits(const Field* field, const Decimal* number, int from, int to) {
  for (; from < to; ++from) put_digit(field, from >= 0 && from < number->count ? number->digits[from] : 0);
}

// Octal or hexadecimal digits. `room` holds DECIMAL_ROOM(0) bytes.
static Decimal split_bits(uint64_t value, int bits, uint8_t* room) {
  Decimal number = {room + DECIMAL_ROOM(0), 0, 0};
  for (; value; value >>= bits, ++number.count) *--number.digits = value & (bits == 3 ? 7 : 15);
  return number;
}

static void put_integer(Field* field, const Value* value) {
  uint8_t room[DECIMAL_ROOM(0)];
  const char type = field->type;
  const Decimal number = type == 'x' || type == 'o' ? split_bits(value->bits, type == 'o' ? 3 : 4, room)
                                                    : __decimal_from(&value->bits, 0, room);
  int size = field->precision < 0 ? 1 : field->precision;
  if (field->precision >= 0) field->flags &= ~kZeros;
  if (size < number.count) size = number.count;
  if (field->flags & kAlternate && type == 'o' && size == number.count) ++size;
  if (field->flags & kAlternate && type == 'x' && number.count) add_prefix(field, "0x");
  begin(field, size);
  put_digits(field, &number, number.count - size, number.count);
}

// Digits with a point after `point` of them, and an exponent unless `mark` is 0.
static void put_real(Field* field, const Decimal* number, int point, char mark, int exponent) {
  uint8_t room[DECIMAL_ROOM(0)];
  const uint64_t magnitude = (unsigned)(exponent < 0 ? -exponent : exponent);
  const Decimal power = __decimal_from(&magnitude, 0, room);
  const int least = mark == 'e' ? 2 : 1, power_size = power.count > least ? power.count : least;
  const int whole = point > 0 ? point : 1, has_point = field->precision > 0 || field->flags & kAlternate;
  begin(field, whole + has_point + field->precision + (mark ? 2 + power_size : 0));
  put_digits(field, number, point - whole, point);
  repeat(field->output, '.', has_point);
  put_digits(field, number, point, point + field->precision);
  if (!mark) return;
  put_letter(field, mark);
  put(field->output, exponent < 0 ? '-' : '+');
  put_digits(field, &power, power.count - power_size, power.count);
}

static void put_hexadecimal_real(Field* field, uint64_t mantissa, int exponent) {
  uint8_t room[DECIMAL_ROOM(0)];
  if (field->precision >= 0 && field->precision < 13) {
    const int dropped = 52 - 4 * field->precision;
    mantissa += ((uint64_t)1 << (dropped - 1)) - 1 + (mantissa >> dropped & 1);
  }
  Decimal number = split_bits(mantissa, 4, room);
  const int point = number.count - 13;
  __decimal_round(&number, number.count);
  if (field->precision < 0) field->precision = number.count ? number.count - point : 0;
  add_prefix(field, "0x");
  put_real(field, &number, point, 'p', number.count ? exponent : 0);
}

static void put_decimal_real(Field* field, const Value* mantissa, int exponent, uint8_t* room) {
  Decimal number = __decimal_from(&mantissa->bits, exponent, room);
  if (!number.count) number.point = 1;
  int precision = field->precision < 0 ? 6 : field->precision, has_exponent = field->type == 'e';
  if (field->type == 'g') {
    if (precision == 0) precision = 1;
    __decimal_round(&number, precision);
    has_exponent = number.point < -3 || number.point > precision;
    if (!(field->flags & kAlternate)) precision = number.count;
    precision -= has_exponent ? 1 : number.point;
  } else {
    __decimal_round(&number, precision + (has_exponent ? 1 : number.point));
  }
  field->precision = precision > 0 ? precision : 0;
  put_real(field, &number, has_exponent ? 1 : number.point, has_exponent ? 'e' : 0, number.point - 1);
}

// Only numbers that are far from 1 take this much of the stack.
static __attribute__((noinline)) void put_extreme_real(Field* field, const Value* mantissa, int exponent) {
  uint8_t room[DECIMAL_ROOM(-1074)];
  put_decimal_real(field, mantissa, exponent, room);
}

static void put_double(Field* field, Value* value) {
  const unsigned top = value->words[3];
  int exponent = top >> 4 & 0x7FF;
  add_sign(field, top >> 15);
  value->words[3] &= 15;
  if (exponent == 0x7FF) return put_text(field, value->bits ? "nan" : "inf", 3);
  if (exponent) value->words[3] |= 16;
  if (!exponent) exponent = value->bits ? 1 : 1075;
  if (field->type == 'a') return put_hexadecimal_real(field, value->bits, exponent - 1023);
  exponent -= 1075;
  uint8_t room[DECIMAL_ROOM(-100)];
  if (DECIMAL_ROOM(exponent) > sizeof room) return put_extreme_real(field, value, exponent);
  put_decimal_real(field, value, exponent, room);
}

static int read_count(const char** format, va_list* arguments) {
  if (**format == '*') return ++*format, va_arg(*arguments, int);
  int count = 0;
  for (; **format >= '0' && **format <= '9'; ++*format) count = count * 10 + (**format - '0');
  return count;
}

// The bytes of an integer with this length modifier.
static unsigned read_size(const char** format) {
  for (unsigned size = sizeof(int);; ++*format) {
    const char c = **format;
    if (c == 'h')
      size = (*format)[-1] == 'h' ? sizeof(char) : sizeof(short);
    else if (c == 'l')
      size = (*format)[-1] == 'l' ? sizeof(long long) : sizeof(long);
    else if (c == 'j')
      size = sizeof(intmax_t);
    else if (c != 'z' && c != 't' && c != 'L')
      return size;
  }
}

static void convert(Field* field, unsigned size, va_list* arguments) {
  Value value = {0};
  const char type = field->type;
  if (type == 's') {
    const char* const given = va_arg(*arguments, const char*);
    const char* const text = given ? given : "(null)";
    put_text(field, text, strnlen(text, field->precision < 0 ? SIZE_MAX : (size_t)field->precision));
  } else if (type == 'c') {
    const char c = va_arg(*arguments, int);
    put_text(field, &c, 1);
  } else if (type == 'n') {
    value.words[0] = field->output->count;
    memcpy(va_arg(*arguments, void*), &value, size);
  } else if (strchr("aefg", type)) {
    value.real = va_arg(*arguments, double);
    put_double(field, &value);
  } else if (strchr("diuoxp", type)) {
    value.bits = size == 8   ? va_arg(*arguments, uint64_t)
                 : size == 4 ? va_arg(*arguments, uint32_t)
                             : va_arg(*arguments, unsigned);
    const int is_signed = type == 'd' || type == 'i', negative = is_signed && value.bytes[size - 1] >> 7;
    if (negative) value.bits = -value.bits;
    memset(value.bytes + size, 0, sizeof value - size);
    if (is_signed) add_sign(field, negative);
    if (type == 'p') field->type = 'x', field->flags |= kAlternate;
    put_integer(field, &value);
  } else {
    put_text(field, &type, 1);
  }
}

void __format(Output* output, const char* format, va_list arguments) {
  while (*format) {
    if (*format++ != '%') {
      put(output, format[-1]);
      continue;
    }
    Field field = {output, .precision = -1};
    for (const char* flag; *format && (flag = strchr(kFlags, *format)); ++format)
      field.flags |= 1 << (flag - kFlags);
    field.width = read_count(&format, &arguments);
    if (field.width < 0) field.width = -field.width, field.flags |= kLeft;
    if (*format == '.') ++format, field.precision = read_count(&format, &arguments);
    const unsigned size = read_size(&format);
    if (!*format) return;
    field.case_bit = *format >= 'A' && *format <= 'Z' ? 0x20 : 0;
    field.type = *format++ + field.case_bit;
    convert(&field, size, &arguments);
    repeat(output, ' ', field.width);
  }
}
