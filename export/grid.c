#include "export/grid.h"

#include "export/markdown.h"

#include <string.h>

Grid *grid_new(void)
{
    Grid *grid = g_new(Grid, 1);
    *grid = (Grid){g_array_new(false, false, sizeof(GridColumn)), g_ptr_array_new(),
                   g_string_chunk_new(4096)};
    return grid;
}

void grid_free(Grid *grid)
{
    g_array_unref(grid->columns);
    g_ptr_array_unref(grid->cells);
    g_string_chunk_free(grid->strings);
    g_free(grid);
}

void grid_add_column(Grid *grid, const char *head, bool is_numeric)
{
    const GridColumn column = {g_string_chunk_insert(grid->strings, head), is_numeric};
    g_array_append_val(grid->columns, column);
}

void grid_add(Grid *grid, const char *text)
{
    g_ptr_array_add(grid->cells, g_string_chunk_insert(grid->strings, text ? text : ""));
}

/* The places (guint) of the columns that have anything in them. */
static GArray *shown_columns(const Grid *grid)
{
    GArray *shown = g_array_new(false, false, sizeof(guint));
    for (guint column = 0; column < grid->columns->len; column++) {
        bool has_text = grid->cells->len == 0;
        for (guint at = column; at < grid->cells->len && !has_text; at += grid->columns->len)
            has_text = *(const char *)grid->cells->pdata[at] != '\0';
        if (has_text)
            g_array_append_val(shown, column);
    }
    return shown;
}

static const GridColumn *column_at(const Grid *grid, const GArray *shown, guint place)
{
    return &g_array_index(grid->columns, GridColumn, g_array_index(shown, guint, place));
}

typedef struct {
    const char *start;
    const char *between;
    const char *end;
    GString *(*append)(GString *out, const char *text);
} RowSyntax;

/* Rows count from 1, and 0 is the head. */
static void write_rows(const Grid *grid, const GArray *shown, guint first, guint last,
                       RowSyntax syntax, GString *out)
{
    for (guint row = first; row <= last; row++) {
        for (guint i = 0; i < shown->len; i++) {
            const guint column = g_array_index(shown, guint, i);
            syntax.append(g_string_append(out, i == 0 ? syntax.start : syntax.between),
                          row == 0 ? column_at(grid, shown, i)->head
                                   : grid->cells->pdata[(row - 1) * grid->columns->len + column]);
        }
        g_string_append(out, syntax.end);
    }
}

void grid_write_markdown(const Grid *grid, GString *out)
{
    const RowSyntax syntax = {"| ", " | ", " |\n", markdown_append};
    g_autoptr(GArray) shown = shown_columns(grid);
    write_rows(grid, shown, 0, 0, syntax, out);
    for (guint i = 0; i < shown->len; i++)
        g_string_append(out, column_at(grid, shown, i)->is_numeric ? "| ---: " : "| --- ");
    write_rows(grid, shown, 1, grid->cells->len / grid->columns->len, syntax,
               g_string_append(out, "|\n"));
}

/* NULL for a character that stands for itself. In the default font encoding `<`, `>` and `|` would
 * print as other signs. Braces keep `[` and `*` from being taken for options of the `\\` before
 * them, and keep `--` and the like from joining. */
static const char *latex_for(gunichar character)
{
    static const struct {
        gunichar character;
        const char *latex;
    } known[] = {
        {'\\', "\\textbackslash{}"},
        {'{', "\\{"},
        {'}', "\\}"},
        {'$', "\\$"},
        {'&', "\\&"},
        {'#', "\\#"},
        {'%', "\\%"},
        {'_', "\\_"},
        {'^', "\\textasciicircum{}"},
        {'~', "\\textasciitilde{}"},
        {'<', "\\textless{}"},
        {'>', "\\textgreater{}"},
        {'|', "\\textbar{}"},
        {'"', "\\texttt{\\char34}"},
        {'`', "\\textasciigrave{}"},
        {'\'', "\\textquotesingle{}"},
        {'[', "{[}"},
        {']', "{]}"},
        {'*', "{*}"},
        {'-', "-{}"},
        {0xB5, "\\textmu{}"},
        {0xB1, "$\\pm$"},
        {0xB7, "\\textperiodcentered{}"},
        {0x2212, "$-$"},
        {0x2013, "--"},
        {0x2026, "\\dots{}"},
        {0x2014, "---"},
        {0xB0, "\\textdegree{}"},
        {0xB2, "$^2$"},
        {0xB3, "$^3$"},
        {0x2018, "`"},
        {0x2019, "'"},
        {0x201C, "``"},
        {0x201D, "''"},
        {0x2192, "$\\rightarrow$"},
        {0x2248, "$\\approx$"},
        {0x2264, "$\\leq$"},
        {0x2265, "$\\geq$"},
        {0x394, "$\\Delta$"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++) {
        if (known[i].character == character)
            return known[i].latex;
    }
    return NULL;
}

/* From α to ω; NULL for any other character. */
static const char *greek_name(gunichar character)
{
    static const char *const names[] = {
        "alpha", "beta",   "gamma",   "delta", "epsilon", "zeta",      "eta",  "theta", "iota",
        "kappa", "lambda", "mu",      "nu",    "xi",      "mathrm{o}", "pi",   "rho",   "varsigma",
        "sigma", "tau",    "upsilon", "phi",   "chi",     "psi",       "omega"};
    return character >= 0x3B1 && character <= 0x3C9 ? names[character - 0x3B1] : NULL;
}

/* pdfLaTeX stops at a character that it has no glyph for. It has those of accented Latin letters,
 * but for a few that need another font encoding; any other is written as its number. */
static GString *latex_append(GString *out, const char *text)
{
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        const gunichar character = g_utf8_get_char(at);
        const bool is_latin = character >= 0xC0 && character <= 0x17E &&
                              !g_utf8_strchr("ÐðÞþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲų", -1, character);
        if (latex_for(character))
            g_string_append(out, latex_for(character));
        else if (greek_name(character))
            g_string_append_printf(out, "$\\%s$", greek_name(character));
        else if (character < 0x80 || is_latin)
            g_string_append_unichar(out, character);
        else
            g_string_append_printf(out, "{[U+%04X]}", character);
    }
    return out;
}

void grid_write_latex(const Grid *grid, GString *out)
{
    const RowSyntax syntax = {"", " & ", " \\\\\n", latex_append};
    g_autoptr(GArray) shown = shown_columns(grid);
    g_string_append(out, "\\begin{tabular}{@{}");
    for (guint i = 0; i < shown->len; i++)
        g_string_append_c(out, column_at(grid, shown, i)->is_numeric ? 'r' : 'l');
    write_rows(grid, shown, 0, 0, syntax, g_string_append(out, "@{}}\n\\toprule\n"));
    write_rows(grid, shown, 1, grid->cells->len / grid->columns->len, syntax,
               g_string_append(out, "\\midrule\n"));
    g_string_append(out, "\\bottomrule\n\\end{tabular}\n");
}
