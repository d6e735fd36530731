project(
  'flamepress',
  'c',
  version: '0.2.0',
  license: 'MIT',
  meson_version: '>= 0.61',
  default_options: ['c_std=c11', 'buildtype=release', 'warning_level=3'],
)

cc = meson.get_compiler('c')
fs = import('fs')

# Fused multiply-add would make the bytes of a figure depend on the processor.
add_project_arguments('-D_GNU_SOURCE', '-ffp-contract=off', language: 'c')
if get_option('fuzzer')
  add_project_arguments('-fsanitize=fuzzer-no-link', language: 'c')
endif
strict_warnings = cc.get_supported_arguments(
  '-Wconversion',
  '-Wformat=2',
  '-Wmissing-prototypes',
  '-Wshadow',
  '-Wstrict-prototypes',
  '-Wundef',
  '-Wvla',
  '-Wwrite-strings',
)
# clang gives this one for every NAN and INFINITY.
if cc.get_id() == 'gcc'
  strict_warnings += '-Wdouble-promotion'
else
  # And this one for a palette's `{0x792D54}`, whose other members are meant to be zero.
  strict_warnings += '-Wno-missing-field-initializers'
endif

libraries = [dependency('threads')]
foreach name : ['bz2', 'iberty', 'm']
  libraries += cc.find_library(name)
endforeach
foreach name : [
  'cairo',
  'cairo-ft',
  'expat',
  'fontconfig',
  'freetype2',
  'glib-2.0',
  'liblzma',
  'libpng',
  'libprotobuf-c',
  'pangocairo',
  'pangofc',
]
  libraries += dependency(name, include_type: 'system')
endforeach

config = configuration_data()
config.set_quoted('VERSION', meson.project_version())

# Each folder adds its files to these.
sources = []
generated_headers = []
subdir('model')
subdir('analysis')
subdir('symbolize')
subdir('parsers')
subdir('export')
subdir('fonts')
subdir('layout')
subdir('render')
subdir('cli')

configure_file(output: 'config.h', configuration: config)

core = static_library(
  'flamepress-core',
  sources,
  generated_headers,
  c_args: strict_warnings,
  dependencies: libraries,
)
core_dependency = declare_dependency(
  link_with: core,
  sources: generated_headers,
  include_directories: '.',
  dependencies: libraries,
)

flamepress = executable(
  'flamepress',
  'cli/main.c',
  c_args: strict_warnings,
  dependencies: core_dependency,
  install: true,
)

subdir('cli/completion')
subdir('docs')
subdir('tests')
