/* A scenario file as a tree of elements, all of whose names are known to the format. */
#pragma once

#include <glib.h>

#include "partitioners/crowdcut.h"

typedef struct document document;

typedef struct element {
    document *owner;
    const char *name; /* in lower case, as the attributes' names are */
    unsigned long line;
    char **attributes; /* names and values by turns */
    struct element *child, *last_child, *next;
} element;

struct document {
    const char *name; /* borrowed */
    const element *root;
    GPtrArray *elements; /* owns them all */
    GHashTable *places;  /* from a name in lower case to the array of its elements */
    int ranks;           /* what `*ranks` in a number stands for */
    bool uses_ranks;
};

/* `name` is a built-in's or a file's. `self` starts as {0}, and is cleared even after a failure. */
crowdcut_status document_read(document *self, const char *name, crowdcut_error *err);
void document_clear(document *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(document, document_clear)

static inline bool element_is(const element *self, const char *name)
{
    return g_str_equal(self->name, name);
}

/* The attribute's value without blanks round it, or NULL. */
const char *element_text(const element *self, const char *attribute);

/* The <place> elements of this name, in any letter case, or NULL. */
const GPtrArray *document_places(const document *self, const char *name);

/* These report a fault in the file, at the element's line. */
crowdcut_status element_blame(const element *self, crowdcut_status status, crowdcut_error *err);
#define ELEMENT_FAIL(self, err, ...)                                                               \
    element_blame(self, crowdcut_fail(err, CROWDCUT_ERR_INPUT, __VA_ARGS__), err)
