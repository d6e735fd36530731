/* The names of Linux's system calls, for tracepoints that give only their numbers. */
#pragma once

#include "model/span.h"

#include <stdint.h>

/* `machine` is as `uname -m` prints it. Empty if that or the number is not known. */
Span system_call_name(const char *machine, uint32_t number);
