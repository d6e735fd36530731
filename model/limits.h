/* How much input we take. Past any of these a run ends with an error that names the limit. A limit
 * that concerns one format stands in its parser. */
#pragma once

enum {
    LIMIT_STACK_FRAMES = 100000,
    LIMIT_NAME_BYTES = 1 << 20,
    LIMIT_LINE_BYTES = 64 << 20,
    LIMIT_CALL_PATHS = 50000000,
    LIMIT_WHOLE_FILE_BYTES = 1 << 30,
    LIMIT_ALL_NAMES_BYTES = 1 << 29,
    LIMIT_NAMES = 8000000,
    LIMIT_METRICS = 10000,
    LIMIT_TABLE_CELLS = 50000000,
};

#define LIMIT_FOLDED_BYTES 0x1p32

#define LIMIT_STACK_MESSAGE "a stack is deeper than the limit of 100,000 frames"
#define LIMIT_LINE_MESSAGE "a line or a sample is longer than the limit of 64 MiB"
