// What regexec() and fnmatch() make of chosen and of seeded random patterns.
#include <fnmatch.h>
#include <regex.h>
#include <stdio.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

static unsigned pick(unsigned bound) {
  static unsigned state = 1;
  state = state * 1664525 + 1013904223;
  return (state >> 16) % bound;
}

static void compose(char* text, const char* const* pieces, unsigned count, unsigned most) {
  size_t size = 0;
  for (unsigned left = pick(most + 1); left > 0; --left)
    size += sprintf(text + size, "%s", pieces[pick(count)]);
  text[size] = '\0';
}

static void search(const char* pattern, int flags, const char* text, size_t groups) {
  regex_t regex;
  regmatch_t matches[4];
  printf("/%s/ in '%s':", pattern, text);
  if (regcomp(&regex, pattern, flags) != 0) return (void)puts(" invalid");
  const int is_found = regexec(&regex, text, groups, matches, 0) == 0;
  for (size_t i = 0; is_found && i < groups; ++i)
    printf(" %d-%d", (int)matches[i].rm_so, (int)matches[i].rm_eo);
  puts(is_found ? " found" : "");
  regfree(&regex);
}

int main(void) {
  search("([a-z]+)@([a-z.]+)(:[0-9]+)?", REG_EXTENDED, "to: me@example.org", 4);
  search("^\\(a*\\)\\(b\\{2,3\\}\\)$", 0, "aabbb", 3);
  search("(a|ab)(c|bcd)", REG_EXTENDED, "abcd", 3);
  search("(a|b)*c", REG_EXTENDED, "abac", 2);
  search("^[^x]+$", REG_EXTENDED | REG_NEWLINE, "x\nab\nx", 1);
  search("\\<\\w+\\s[[:upper:]]\\b", REG_EXTENDED | REG_ICASE, "-one b two", 1);
  search("(a*)*b", REG_EXTENDED | REG_NOSUB, "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa",
         0);

  static const char* const kLetters[] = {"a", "a", "b", "B", "c", ".", "/", "*"};
  static const char* const kExtended[] = {"a",    "b",    "c",    ".",      "*",      "+",   "?",
                                          "|",    "(",    ")",    "(a|b)",  "(ab|a)", "{2}", "{1,2}",
                                          "{,1}", "[ab]", "[^a]", "[]a-c]", "\\."};
  static const char* const kBasic[] = {"a",   "b",   ".",          "a*",  "^", "$",          "\\(a*\\)",
                                       "\\(", "\\)", "b\\{1,2\\}", "\\|", "+", "[[:alpha:]]"};
  static const char* const kWildcards[] = {"a", "b",    ".",    "/",     "*",   "*",
                                           "?", "[ab]", "[!a]", "[a-c]", "\\*", "[[:upper:]]"};
  for (int round = 0; round < 1000; ++round) {
    char pattern[128], text[16];
    compose(text, kLetters, COUNT(kLetters), 7);
    compose(pattern, kExtended, COUNT(kExtended), 5);
    search(pattern, REG_EXTENDED | (pick(4) ? 0 : REG_ICASE), text, 1);
    compose(pattern, kBasic, COUNT(kBasic), 4);
    search(pattern, 0, text, 1);
    compose(text, kLetters, COUNT(kLetters), 3);
    compose(pattern, kWildcards, COUNT(kWildcards), 3);
    printf("%s on %s: %d %d %d\n", pattern, text, fnmatch(pattern, text, 0),
           fnmatch(pattern, text, FNM_PATHNAME), fnmatch(pattern, text, FNM_PATHNAME | FNM_PERIOD));
  }
}
