/* Tells the format of an input, and where in a paste its data stands. */
#pragma once

#include "parsers/common/paste.h"
#include "parsers/format.h"

typedef struct {
    const Format *format;  /* NULL if none claims the input */
    bool has_paste_markup; /* it has to be stripped to `region` */
    PasteRegion region;
    bool has_data_outside; /* the lines outside the region look like a profile too */
} Detection;

/* `head` is the first DETECT_HEAD_BYTES of the input. With `named`, the format is that one. */
Detection detect(Span head, const Format *named);
