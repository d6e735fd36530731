/* What a column says of an entry. */
#pragma once

#include "layout/bars/columns.h"

/* Empty where there is nothing to say. */
NumberText cell_text(const Column *column, const Roster *roster, const Entry *entry);

Color cell_ink(const Column *column, const Roster *roster, const Entry *entry, const Theme *theme);
