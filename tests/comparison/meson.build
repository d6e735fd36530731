test_files += files(
  'test_causes.c',
  'test_commands.c',
  'test_simulation.c',
)
