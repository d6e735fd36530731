sources += files(
  'branches.c',
  'calls.c',
  'chain.c',
  'choice.c',
  'figures.c',
  'gauge.c',
  'names.c',
  'rows.c',
  'tree.c',
)
