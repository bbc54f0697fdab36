/* Points and lists as programs print them: (1, 2), {1,2,0}, [[1 2] [3 4]] or array([1., 2.]). */
#pragma once

#include "scenarios/traces/text/span.h"

/* How many more brackets the text opens than it closes. */
int brackets_depth(span text);

/* Whether one pair of brackets encloses the text, perhaps after a name such as np.float64. If so,
 * the text becomes what is inside. */
bool brackets_open(span *text);

/* Commas and blanks part a list's items, unless it has semicolons: then commas may be decimal. */
typedef struct items {
    span rest;
    char separator;
} items;

items items_of(span inside);

/* False at the end. An item keeps its own brackets. */
bool items_take(items *self, span *item);
