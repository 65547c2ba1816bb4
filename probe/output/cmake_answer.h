/* Answers for the CMake module. An answer is data: lines of set(answer_<name> "<text>"). */
#ifndef GP_OUTPUT_CMAKE_ANSWER_H
#define GP_OUTPUT_CMAKE_ANSWER_H

#include "toolkit/build.h"

GP_INTERNAL void gp_answer_text(gp_text *answer, const char *name, const char *text);
GP_INTERNAL void gp_answer_flag(gp_text *answer, const char *name, bool flag);
GP_INTERNAL void gp_answer_list(gp_text *answer, const char *name, const gp_strings *list);

GP_INTERNAL void gp_answer_decision(gp_text *answer, const gp_component *component,
                                    const gp_decision *decision);
/* Only their digest, if that is the one that the module has already. */
GP_INTERNAL void gp_answer_values(gp_text *answer, const gp_report *report,
                                  const char *known_digest);
/* The target, and one back end's verdict in the report behind it. */
GP_INTERNAL void gp_answer_target(gp_text *answer, const gp_target *target, const gp_report *report,
                                  gp_backend_id about);

#endif
