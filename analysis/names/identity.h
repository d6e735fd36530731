/* Decides which frames of one name are one function. For analysis/names/projection.c. */
#pragma once

#include "model/symbols.h"

/* A frame that some input uses. */
typedef struct {
    Frame frame; /* from frame_of_function() */
    uint32_t input;
    SymbolId symbol; /* in that input */
    /* What tells its function from others of its name, with nothing that differs between builds. */
    Span module_key;
    Span file_key;
    bool input_has_modules;
} UsedFrame;

/* Sets the keys of `frames`, which all have one name and are ordered by input. */
void identify_namesakes(UsedFrame *const *frames, size_t count);
