#pragma once

double offset(void);
