/* What a command has to say, as a list of blocks that can be written for a terminal, or as HTML,
 * Markdown or LaTeX. Text is plain, may be the user's, and is copied. */
#pragma once

#include "plots/figure.h"
#include "reports/document/table.h"

typedef enum block_kind {
    BLOCK_ANSWER, /* a paragraph that stands out */
    BLOCK_HEADING,
    BLOCK_TEXT,
    BLOCK_NOTE, /* small print */
    BLOCK_CODE,
    BLOCK_TABLE,
    BLOCK_FIGURE, /* its text is the caption */
    BLOCK_PLAYER  /* its text is the JSON that page/player.js reads */
} block_kind;

typedef struct block {
    block_kind kind;
    char *text;
    table *table;
    figure *figure;
} block;

typedef struct document {
    GPtrArray *blocks;
} document;

document *document_create(void);
void document_destroy(document *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(document, document_destroy)

/* Adds a block of any kind but a table or figure. */
void document_add(document *self, block_kind kind, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Adds a table, which the document owns and the caller fills. The title names it in LaTeX and for
 * screen readers; elsewhere the heading before it does. */
table *document_table(document *self, const char *title);

/* Takes over the figure. A NULL figure adds nothing. */
void document_figure(document *self, figure *plot, const char *caption);

/* Moves the blocks of `other`, which may be NULL, to the end. */
void document_take(document *self, document *other);

/* The caller releases these with g_free. They leave out the figures and the player. */
char *document_terminal(const document *self, bool colour);
char *document_markdown(const document *self);
char *document_latex(const document *self); /* the tables alone */

/* One self-contained page. The figures must have been drawn in `plots_folder`. */
crowdcut_status document_html(const document *self, const char *title, const char *plots_folder,
                              GString *page, crowdcut_error *err);
