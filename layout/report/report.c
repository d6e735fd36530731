#include "layout/report/report.h"

Scene *report_layout(const Figure *figure, G_GNUC_UNUSED const char *options, GError **error)
{
    return figure_layout(figure, NULL, error);
}
