# Everything that the module remembers.
#
# Records, for one configure. <P> and <C> are a project's and a component's identifier.
#   configure               session, backends, program, installed_program, target_program
#                           host_compiler, partial_objects  with which a program is completed
#                           from_environment  cache entries that a refusal must take back
#   backend/<name>          the fields in backend.cmake
#                           has_wanted_toolchain  whether a component has needed a toolkit
#                           toolchain  the options that name it, once we have enabled the language
#                           trial      the same for a trial of a language standard
#   project/<P>             components (their names), generation (the options that describe them),
#                           recipes, report, native, exports, has_package_file, install_requests,
#                           backends (those that it has asked about)
#   component/<P>/<C>       project, project_id, id, name, backend, option, shadows_option, mode,
#                           depends, description, directory and cached_list (for the review of its
#                           targets), and the answer's fields that
#                           _gpuprobe_decide_component and _gpuprobe_record_toolkit list
#   component/<P>/<C>/<lib> stem, header, files, include; target, if CMake has one for the library
#   target/<target>/<back end>
#                           components; source/<path>, the components of one source
#   target/<target>/<LANG>  inherited, the architectures that it was created with, if we have since
#                           replaced them
#   target/<target>/<component's record>
#                           architectures; and scope, sees_targets, runtime, support: see link.cmake
#   tests                   build, the code that declares each set of needs; rules/<directory>, the
#                           code that gives them to tests; directories; pending, until written
#   answers                 the text of each answer that depends on nothing but its request
#   seen                    what has been done or said already
#
# Variables of a directory, which its subdirectories inherit:
#   _gpuprobe_<LANG>_union          what we put in CMAKE_<LANG>_ARCHITECTURES,
#   _gpuprobe_<LANG>_union_project  the binary folder of the project that did,
#   _gpuprobe_<LANG>_users_choice   and what the user had asked for
#   _gpuprobe_has_component    whether one was declared, even if it is off
#   _gpuprobe_is_reading_compiler  while we, and not the project, load CMake's file on a compiler
#   _gpuprobe_option_<option>  an OPTION's result and its request, which the result hides
#   _gpuprobe_values           the digest of the GPUPROBE_<KEY> variables
#
# Internal cache entries, which later releases must go on reading. <E> is a back end's `entry`; its
# own files name a few more.
#   <E>_CMAKE_DEFAULT_ARCHITECTURES  the cached architectures, if nobody chose them
#   <E>_COMPILER                     whether the user named the compiler, and its path
#   <E>_TOOLKIT                      the toolkit that the cached libraries belong to
#   <E>_REHEARSAL                    the settings' digest after and before the language was enabled
#   _GPUPROBE_WAS_ON_<P>_<C>, _GPUPROBE_WARNED_OF_PACKAGING  for warnings
#
# Files under CMakeFiles/GpuProbe are written anew by each configure, or are the program's memos.
# What CTest needs is in the folders gpuprobe-tests; see test_rules.cmake.

# Sets a field of a record.
function(_gpuprobe_set record field value)
  set_property(GLOBAL PROPERTY "_gpuprobe/${record}/${field}" "${value}")
endfunction()

# Adds an item to a field that is a list.
function(_gpuprobe_append record field item)
  set_property(GLOBAL APPEND PROPERTY "_gpuprobe/${record}/${field}" "${item}")
endfunction()

# Reads each of the fields that follow into <prefix>_<field>. One that was never set is "".
function(_gpuprobe_get prefix record)
  foreach(field IN LISTS ARGN)
    get_property(value GLOBAL PROPERTY "_gpuprobe/${record}/${field}")
    set(${prefix}_${field} "${value}" PARENT_SCOPE)
  endforeach()
endfunction()

# True the first time that it is asked about a subject in this configure.
function(_gpuprobe_first_time out subject)
  get_property(seen GLOBAL PROPERTY "_gpuprobe/seen/${subject}" SET)
  set_property(GLOBAL PROPERTY "_gpuprobe/seen/${subject}" TRUE)
  set(${out} TRUE PARENT_SCOPE)
  if(seen)
    set(${out} FALSE PARENT_SCOPE)
  endif()
endfunction()

# One message, however many commands have it to say.
function(_gpuprobe_say_once level text)
  _gpuprobe_first_time(first "${text}")
  if(first)
    message(${level} "GpuProbe: ${text}")
  endif()
endfunction()

# The path of one of our files in the build directory.
function(_gpuprobe_state_path out name)
  set(${out} "${CMAKE_BINARY_DIR}/CMakeFiles/GpuProbe/${name}" PARENT_SCOPE)
endfunction()

# Calls a function with one argument at the end of the configure, when every target is final.
function(_gpuprobe_at_end function argument)
  _gpuprobe_first_time(first "${function} ${argument}")
  if(first)
    # A deferred call's arguments are evaluated when it runs, so they are put in now.
    _gpuprobe_quote(argument "${argument}")
    set(defer [[cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL]])
    cmake_language(EVAL CODE "${defer} ${function} ${argument})")
  endif()
endfunction()
