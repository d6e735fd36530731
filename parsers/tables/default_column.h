/* Which column a table was made to report. */
#pragma once

#include "parsers/tables/column.h"
#include "parsers/tables/survey.h"

/* The place of one of `columns`, which are Columns and not empty. */
size_t default_column(const GArray *columns, const Survey *survey);
