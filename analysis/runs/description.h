/* What a sum or a mean says of where it came from: the facts that all its parts share, and each of
 * their notes once. */
#pragma once

#include "model/input.h"

/* Counts `other` among the parts of `sum`. */
void description_add(Input *sum, const Input *other);

/* After the last part. A note that is not the same in all of them then says whose it is, since its
 * share or count would be taken for that of the whole. */
void description_finish(Input *sum);
