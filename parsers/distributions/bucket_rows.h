/* The rows of an input that is a distribution, so that it can be listed and drawn as bars. */
#pragma once

#include "parsers/common/reader.h"

/* Makes `distributions`, which it takes over, those of the profile, and gives that a row for each
 * power of two, as model/bucket_table.h has them. */
void set_primary_distributions(Reader *reader, Distributions *distributions);

/* For a tool that does not print its unit: `usual`, unless --unit gives one, and then NULL. */
static inline const char *unit_unless_given(const Reader *reader, const char *usual)
{
    return reader->options->unit ? NULL : usual;
}
