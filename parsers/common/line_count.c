#include "parsers/common/line_count.h"

#include "parsers/common/names.h"
#include "parsers/common/non_profile.h"

void line_count_skip(LineCount *lines, size_t number)
{
    lines->has_bad_bytes |= has_bad_bytes(lines->unclaimed);
    line_set_add(&lines->unreadable, (LineSet){1, number});
    line_count_ignore(lines);
}

void line_count_end_line(LineCount *lines, size_t number)
{
    if (lines->unclaimed.length == 0)
        return;
    if (looks_like_run_heading(lines->unclaimed))
        lines->last_run_heading = number;
    else if (looks_like_data(lines->unclaimed))
        line_count_skip(lines, number);
    else
        line_set_add(&lines->trailing, (LineSet){1, number});
    line_count_ignore(lines);
}

static LineSet shifted(LineSet set, size_t offset)
{
    return (LineSet){set.count, set.first + offset};
}

void line_count_append(LineCount *lines, const LineCount *next, size_t offset)
{
    if (next->first_used) {
        line_set_add(&lines->trailing, shifted(next->leading, offset));
        line_count_use(lines, next->first_used + offset);
        lines->last_used = next->last_used + offset;
    }
    if (next->used_run_heading)
        lines->used_run_heading = next->used_run_heading + offset;
    if (next->last_run_heading)
        lines->last_run_heading = next->last_run_heading + offset;
    line_set_add(&lines->unreadable, shifted(next->unreadable, offset));
    line_set_add(&lines->trailing, shifted(next->trailing, offset));
    lines->has_bad_bytes |= next->has_bad_bytes;
}
