#include "parsers/common/line_count.h"

#include "parsers/common/non_profile.h"

void line_count_end_line(LineCount *lines, size_t number)
{
    if (lines->unclaimed.length == 0)
        return;
    line_set_add(looks_like_data(lines->unclaimed) ? &lines->unclaimed_data : &lines->trailing,
                 (LineSet){1, number});
    line_count_ignore(lines);
}

static LineSet shifted(LineSet set, size_t offset)
{
    return (LineSet){set.count, set.first + offset};
}

void line_count_append(LineCount *lines, const LineCount *next, size_t offset)
{
    if (next->has_data) {
        line_set_add(&lines->trailing, shifted(next->leading, offset));
        line_count_use(lines);
    }
    line_set_add(&lines->unreadable, shifted(next->unreadable, offset));
    line_set_add(&lines->unclaimed_data, shifted(next->unclaimed_data, offset));
    line_set_add(&lines->trailing, shifted(next->trailing, offset));
}
