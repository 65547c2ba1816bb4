/* Linked in place of the probe's parts 8 to 11, which a configure compiles only once it needs them.
 * On the exit code 3 the module does so, and asks again. No stand-in reads an argument or returns,
 * so one type serves them all, and no header has to be parsed. */
#include <stdio.h>
#include <stdlib.h>

static void leave_to_whole_program(void) {
    (void)fputs("gpuprobe: this copy serves a configure, and is compiled only in part\n", stderr);
    exit(3);
}

#define STAND_IN(name)                                                                             \
    void name(void) {                                                                              \
        leave_to_whole_program();                                                                  \
    }

/* A driver is queried in a child, where no stand-in may be met. So a child cannot be started. */
STAND_IN(gp_process_run)
STAND_IN(gp_process_isolate)
STAND_IN(gp_process_killer)
STAND_IN(gp_process_quit)

STAND_IN(gp_command_archs)
STAND_IN(gp_command_capture)
STAND_IN(gp_command_check)
STAND_IN(gp_command_ctest)
STAND_IN(gp_command_doctor)
STAND_IN(gp_command_get)
STAND_IN(gp_command_launch)
STAND_IN(gp_command_report)
STAND_IN(gp_command_run)
STAND_IN(gp_command_schedule)
STAND_IN(gp_command_start)
STAND_IN(gp_help_component_settings)
STAND_IN(gp_help_keys)
STAND_IN(gp_help_of_command)
STAND_IN(gp_help_overview)

STAND_IN(gp_decide_with_best_toolkit)
STAND_IN(gp_decide_with_each_toolkit)
STAND_IN(gp_plan_kernels)
STAND_IN(gp_plan_own_list)
STAND_IN(gp_toolkit_label)
STAND_IN(gp_trial_kernel)

STAND_IN(gp_cuda_add_forward_ptx)
STAND_IN(gp_cuda_builder)
STAND_IN(gp_cuda_listed)
STAND_IN(gp_cuda_name_of_error)
STAND_IN(gp_cuda_portable)
STAND_IN(gp_cuda_query)
STAND_IN(gp_cuda_release_archs)
STAND_IN(gp_cuda_rules_out)
STAND_IN(gp_cuda_serve)
STAND_IN(gp_cuda_with_suffixes)

STAND_IN(gp_hip_builder)
STAND_IN(gp_hip_current_chips)
STAND_IN(gp_hip_listed)
STAND_IN(gp_hip_name_of_error)
STAND_IN(gp_hip_portable)
STAND_IN(gp_hip_query)
STAND_IN(gp_hip_serve)

STAND_IN(gp_ze_builder)
STAND_IN(gp_ze_name_of_error)
STAND_IN(gp_ze_query)
