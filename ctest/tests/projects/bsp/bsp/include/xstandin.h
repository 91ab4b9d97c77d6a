#pragma once

void print(const char* text);
float XHalve(float value);

// Raises a software interrupt, and returns how many the BSP's handler has seen.
int XRaiseInterrupt(void);
