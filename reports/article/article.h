/* What a command has to say, as a list of blocks that can be written for a terminal, or as HTML,
 * Markdown or LaTeX. Text is plain, may be the user's, and is copied. */
#pragma once

#include "plots/figure.h"
#include "reports/article/table.h"

typedef enum block_kind {
    BLOCK_ANSWER,  /* a paragraph that stands out */
    BLOCK_WARNING, /* one that casts doubt on the answer */
    BLOCK_HEADING,
    BLOCK_TEXT,
    BLOCK_NOTE, /* small print */
    BLOCK_CODE, /* the only kind that keeps its line breaks */
    BLOCK_TABLE,
    BLOCK_FIGURE, /* its text is the caption */
    BLOCK_PLAYER  /* its text is the JSON that page/player.js reads */
} block_kind;

typedef struct block {
    block_kind kind;
    char *text;
    char *lead; /* stands before an answer's text, in bold; may be NULL */
    table *table;
    figure *figure;
} block;

typedef struct article {
    GPtrArray *blocks;
} article;

article *article_create(void);
void article_destroy(article *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(article, article_destroy)

/* Adds a block of any kind but a table or figure. */
void article_add(article *self, block_kind kind, const char *format, ...) G_GNUC_PRINTF(3, 4);

void article_answer(article *self, const char *lead, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Adds a table, which the article owns and the caller fills. The title names it in LaTeX and for
 * screen readers; elsewhere the heading before it does. */
table *article_table(article *self, const char *title);

/* Takes over the figure. A NULL figure adds nothing. */
void article_figure(article *self, figure *plot, const char *caption);

/* Moves the blocks of `other`, which may be NULL, to the end. */
void article_take(article *self, article *other);

/* The caller releases these with g_free. They leave out the figures and the player. */
char *article_terminal(const article *self, bool colour);
char *article_markdown(const article *self);
char *article_latex(const article *self); /* the answer and the tables */

/* One self-contained page. The figures must have been drawn in `plots_folder`. */
crowdcut_status article_html(const article *self, const char *title, const char *plots_folder,
                             GString *page, crowdcut_error *err);

/* Appends HTML or XML. It escapes the arguments, but not the format. */
void append_markup(GString *out, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Appends text with `indent` before each line. */
void append_indented(GString *out, const char *indent, const char *lines);
