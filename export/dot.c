#include "export/dot.h"

void export_dot(G_GNUC_UNUSED const CallGraph *graph, G_GNUC_UNUSED const char *title, GString *out)
{
    g_string_append(out, "digraph {}\n");
}
