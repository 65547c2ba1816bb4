/* Suggestions for a mistyped name. */
#ifndef GP_BASE_SPELLING_H
#define GP_BASE_SPELLING_H

#include "base/text.h"

/* " (did you mean NAME?)" for the name that is nearest to what was typed; "" if none is near. */
GP_INTERNAL const char *gp_suggestion(gp_context *context, const char *typed, gp_strings names);

#endif
