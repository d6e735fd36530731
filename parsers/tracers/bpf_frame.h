/* A frame as bpftrace and BCC print it: `name+17@file.c:12`, `name+0x11 [module]` or
 * `address name+0x11 (module)`. */
#pragma once

#include "model/symbols.h"

/* The frame borrows `text`. */
Frame bpf_frame(Span text);
