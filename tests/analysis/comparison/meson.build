test_files += files(
  'test_causes.c',
  'test_commands.c',
  'test_moves.c',
  'test_pairing.c',
  'test_rows.c',
  'test_simulation.c',
  'test_waiting.c',
)
