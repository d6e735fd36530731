# The target is always compiled, so that it keeps up with the code. Only clang can link it.
fuzz_target = static_library(
  'fuzz-target',
  'fuzz_input.c',
  c_args: test_arguments,
  dependencies: [core_dependency, cmocka],
)

if get_option('fuzzer')
  executable(
    'fuzz_input',
    link_whole: fuzz_target,
    link_with: support,
    link_args: '-fsanitize=fuzzer',
    dependencies: [core_dependency, cmocka],
  )
endif

test(
  'test_mutations',
  executable(
    'test_mutations',
    'test_mutations.c',
    c_args: test_arguments,
    link_with: [fuzz_target, support],
    dependencies: [core_dependency, cmocka],
  ),
  timeout: 300,
)
