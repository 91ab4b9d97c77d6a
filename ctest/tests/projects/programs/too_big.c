static volatile char too_big[200 << 20];

int main(void) { return too_big[0]; }
