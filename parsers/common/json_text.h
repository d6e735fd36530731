/* Finds the parts of a JSON text without decoding them. json-c takes up to thirty times a text's
 * size in memory, so it is given a profile's long lists a piece at a time: see json_values.h.
 *
 * All of these also work on a text that is cut off, as the head of an input is. */
#pragma once

#include "model/span.h"

/* Whether `text` starts with an object that has a key, or with a list of them. */
bool json_text_opens(Span text);

/* From the first line that does so to the end of `text`; empty if there is none. */
Span json_text_start(Span text);

/* Takes the value at the front of `*text`, and the blanks before it. False if it does not end. */
bool json_text_take_value(Span *text, Span *value);

/* What follows the opening bracket of a list; empty if `value` is not one. */
Span json_text_elements(Span value);

/* Takes the next of those elements and its comma. False at the closing bracket. */
bool json_text_take_element(Span *elements, Span *element);

/* False if a key, a colon or a comma is amiss, which would hide the members after it. */
bool json_text_has_sound_members(Span object);

/* The value of an object's member; empty if there is none, or it is null. Takes time in proportion
 * to the length of `object`. */
Span json_text_member(Span object, const char *key);

static inline bool json_text_has(Span object, const char *key)
{
    return json_text_member(object, key).length > 0;
}
