/* A trace with frames added between its own, where those lie too far apart to score it fairly. An
 * added frame is marked `between`, has the index of the own frame that it leads up to, and holds
 * the agents of the one before. The source's info goes on counting own frames only. */
#pragma once

#include "scenarios/source.h"

/* Takes over a source with its options applied, and gives it back as it is if it is dense. */
source *between_open(source *inner);
