#include <stdio.h>

int answer = 42;

int main(void) { printf("%d\n", answer); }
