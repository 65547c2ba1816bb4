project('demo', 'c', version: '1.0.0', meson_version: '>= 0.62',
        default_options: ['buildtype=release', 'warning_level=2'])

folder = meson.current_build_dir()
generate = [find_program('gpuprobe'), 'generate', '--name', meson.project_name(),
            '--project-version', meson.project_version(), '--cache-dir', folder / 'gpuprobe-cache']
# Ninja may run this file again without the variables that `meson setup` had.
generate += ['--keep-environment', folder / 'gpuprobe-environment']

if get_option('build_for') != ''
  generate += ['--build-for', get_option('build_for')]
elif meson.is_cross_build()
  generate += ['--build-for', 'none'] # This machine's GPUs say nothing about another's.
endif

mode = get_option('cuda').enabled() ? 'on' : 'off'
mode = get_option('cuda').auto() ? 'auto' : mode
generate += ['--choose-toolkit', '--component', 'cuda,mode=' + mode]
compilers = {'CC': ' '.join(meson.get_compiler('c').cmd_array())}
generated = run_command(generate, '--output-dir', folder, env: compilers, check: false)
if generated.returncode() != 0
  error(generated.stderr().strip())
endif
message(generated.stderr().strip())

# A second set of files, whose .pc file looks for the header in <prefix>/include.
staged = folder / 'gpuprobe-install'
run_command(generate, '--output-dir', staged, '--prefix', get_option('prefix'),
            env: compilers, check: true)
install_data(staged / 'demo_gpu.h', install_dir: 'include')
install_data(staged / 'demo-gpu.pc', install_dir: get_option('libdir') / 'pkgconfig')

# Not dependency(), whose cached answer would outlive a change of GPU.
pkg_config = find_program('pkg-config')
here = {'PKG_CONFIG_PATH': folder, 'PKG_CONFIG_LIBDIR': folder}
sources = ['main.c']
libs = []
if run_command(pkg_config, '--exists', 'demo-build-cuda', env: here, check: false).returncode() == 0
  recipe = {}
  foreach part : ['--variable=compiler', '--variable=compiler_flags', '--variable=users_flags',
                  '--libs']
    answer = run_command(pkg_config, part, 'demo-build-cuda', env: here, check: true)
    recipe += {part: answer.stdout().strip()}
  endforeach
  install_data(staged / 'demo-with-cuda.pc', install_dir: get_option('libdir') / 'pkgconfig')
  sources += custom_target('square', input: 'square.cu', output: 'square.o',
                           depend_files: 'square.h',
                           command: [recipe['--variable=compiler'],
                                     recipe['--variable=compiler_flags'].split(),
                                     recipe['--variable=users_flags'].split(),
                                     '-c', '@INPUT@', '-o', '@OUTPUT@'])
  libs = recipe['--libs'].split()
endif
test('demo', executable('demo', sources, link_args: libs, install: true))
