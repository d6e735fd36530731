/* As much of Python's marshal format (Python/marshal.c) as a profile needs. Failure is sticky. */
#pragma once

#include "parsers/common/cursor.h"

typedef enum {
    MARSHAL_BAD,
    MARSHAL_NUMBER,
    MARSHAL_TEXT,
    MARSHAL_TUPLE,
    MARSHAL_DICT, /* keys and values follow, up to MARSHAL_END */
    MARSHAL_END,
} MarshalType;

typedef struct {
    MarshalType type;
    union {
        double number;
        Span text;
        struct {
            size_t first;
            size_t count;
        } items;
    };
} MarshalValue;

typedef struct {
    Cursor cursor;      /* which any damage fails */
    GArray *items;      /* MarshalValue: those of all tuples */
    GArray *references; /* MarshalValue */
    GArray *interned;   /* MarshalValue: Python 2's strings */
} Marshal;

/* Borrows `bytes`, and so do all values. */
Marshal marshal_new(Span bytes);
void marshal_clear(Marshal *marshal);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Marshal, marshal_clear)

/* The next value. A tuple holds no tuple, and a dict only as its last item. */
MarshalValue marshal_next(Marshal *marshal);

/* An item of a tuple, which fails unless it is there and has that type. */
MarshalValue marshal_item(Marshal *marshal, MarshalValue tuple, size_t index, MarshalType type);
