/* The model as text. Each function appends to `out`. */
#pragma once

#include "analysis/comparison/comparison.h"

/* Folded stacks, sorted bytewise. `header` adds the `# unit:` line, and `# samples:` if the stacks
 * are the whole profile. */
void export_folded(const Profile *profile, bool header, GString *out);

/* The bytes of those stacks without their weights, which can be the square of the tree's size. */
double export_folded_size(const Profile *profile);

/* The verdict and its causes. */
void export_check_markdown(const Comparison *comparison, GString *out);
void export_check_json(const Comparison *comparison, GString *out);

/* What was read. */
void export_info(const Profile *profile, bool json, GString *out);
