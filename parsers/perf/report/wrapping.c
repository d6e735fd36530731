#include "parsers/perf/report/wrapping.h"

#include "parsers/perf/report/tokens.h"

enum { HEAD_BYTES = 1 << 16 };

/* perf indents every tree by at least this. */
#define TREE_MARGIN "        "

static bool starts_as_tree(Span line)
{
    return span_is(line, "|") || span_starts_with(line, "|  ") ||
           ((take_prefix(&line, "|--") || take_prefix(&line, "--")) && line.length > 0 &&
            is_digit(line.data[0]));
}

static bool is_half_a_row(Span line)
{
    if (!span_contains(line, "%"))
        return find_level_mark(span_head(line, strlen("[k] "))) != NULL;
    return span_ends_with(line, " [k]") || span_ends_with(line, " [.]");
}

/* Where white space is collapsed, the heading shares its line with the first row. */
static bool is_part_of_collapsed_heading(Span line)
{
    return !span_contains(line, "%") &&
           (span_contains(line, "# # Samples: ") || span_contains(line, "' # Event count"));
}

size_t find_wrapped_line(Span text)
{
    Span head = span_head(text, HEAD_BYTES);
    bool follows_indented_tree = false;
    size_t number = 1;
    /* The last line may be cut off, which is another matter. */
    for (Span line; take_line(&head, &line) && head.length > 0; number++) {
        if ((follows_indented_tree && starts_as_tree(line)) || is_half_a_row(line) ||
            is_part_of_collapsed_heading(line))
            return number;
        follows_indented_tree =
            line.length > 0 && (follows_indented_tree || (span_starts_with(line, TREE_MARGIN) &&
                                                          starts_as_tree(span_trim_start(line))));
    }
    return 0;
}
