#ifndef GP_OUTPUT_CAPTURE_TEXT_H
#define GP_OUTPUT_CAPTURE_TEXT_H

#include "detect/capture.h"

GP_INTERNAL gp_text gp_capture_as_text(gp_context *context, const gp_capture *capture);

#endif
