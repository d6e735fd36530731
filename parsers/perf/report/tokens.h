/* Stage 1: the text of a report as tokens, one for each line that perf printed. */
#pragma once

#include "parsers/common/scan.h"

typedef enum {
    TOKEN_GAP,     /* an empty line */
    TOKEN_COMMENT, /* `# text` */
    TOKEN_ROW,     /* `31.31%  server  libc.so.6  [.] read`; the text is all of it */
    TOKEN_TRUNK,   /* `---name`: the start of a chain that the whole row shares */
    TOKEN_BRANCH,  /* `|--8.06%--name` */
    TOKEN_ENTRY,   /* a value, alone (flat) or before names (folded, and the browser's branches) */
    TOKEN_TEXT,    /* the next name of a chain, or prose */
} TokenKind;

typedef struct {
    TokenKind kind;
    Span text;
    double value;      /* of a branch or an entry */
    bool is_count;     /* the value has no percent sign */
    bool has_sibling;  /* the branch is written `|--` */
    char sign;         /* the browser's `+` for folded or `-` for unfolded; else 0 */
    size_t bars;       /* how many lone `|` stand before it */
    size_t bars_above; /* on a line of their own; collapsed text has those in `bars` too */
    size_t column;     /* where it starts, after bars and sign */
} Token;

typedef struct {
    bool is_collapsed;           /* line ends have become spaces */
    bool has_symbols;            /* rows have a mark such as `[k]` */
    bool rows_look_like_entries; /* they have neither that nor their runs of spaces */
    bool has_folded;             /* names are joined by `;` */

    Span unread;       /* what is left of the line */
    bool line_is_open; /* it has one more token, if only a gap */
    size_t bars_above;
    bool bars_dangle; /* the last line that is not empty has nothing but bars */
} Lexer;

/* `head` is the start of the text. Each line then gives its tokens:
 *
 *     for (lexer_set_line(&lexer, line); lexer_next(&lexer, &token);)
 *
 * A line of nothing but bars gives none, and a collapsed one ends with a gap. */
Lexer lexer_start(Span head);
void lexer_set_line(Lexer *lexer, Span line);
bool lexer_next(Lexer *lexer, Token *token);

/* Takes `12`, `12.5` or `12,5`, with a percent sign if there is one. */
bool take_number(Span *text, double *value, bool *is_percent);
