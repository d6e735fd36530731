#include "parsers/java/java_source.h"

#include "parsers/common/scan.h"

char *java_source_file(Span class_name, Span file_name)
{
    Span outer = {0};
    take_field(&class_name, '$', &outer);
    const char *dot = span_find_last(outer, '.');
    const Span simple_name = dot ? span_from(outer, dot + 1) : outer;
    if (simple_name.length == 0 || is_digit(simple_name.data[0]))
        return g_strdup("");
    g_autofree char *package = span_copy(span_between(outer.data, simple_name.data));
    return g_strdup_printf("%s%.*s%s", g_strdelimit(package, ".", '/'),
                           SPAN_ARGS(file_name.length > 0 ? file_name : simple_name),
                           file_name.length > 0 ? "" : ".java");
}
